#include "index/index_comparison.h"

#include <sys/stat.h>

#include <algorithm>
#include <span>

#include "git/index_file.h"
#include "git/objects/id_hasher.h"
#include "os/file_times.h"

namespace banyan {
namespace {

class IndexComparer {
 public:
  IndexComparer(const fs::path& path, const Repository& repository)
      : top_((repository.work_tree / "").native()),
        start_((path / "").native().substr(top_.size())),
        index_second_(try_followed_status(repository.git_dir / "index").value_or(FileStatus()).modified_ns /
                      1'000'000'000),
        empty_blob_(IdHasher(object_id_size(repository)).add({"blob 0", sizeof "blob 0"}).finish()),
        index_(read_index(repository.git_dir, empty_blob_.size())) {}

  IndexComparison compare(const Node& directory) && {
    add_directory(*directory.listing, start_, beneath(index_, start_));
    return {is_known_ ? std::optional(std::move(suspects_)) : std::nullopt, std::move(tracked_but_ignored_)};
  }

 private:
  using Entries = std::span<const IndexEntry>;

  static Entries beneath(Entries entries, std::string_view prefix) {
    entries = {std::ranges::lower_bound(entries, prefix, {}, &IndexEntry::path), entries.end()};
    const auto is_beneath = [&](const IndexEntry& entry) { return entry.path.starts_with(prefix); };
    return {entries.begin(), std::ranges::partition_point(entries, is_beneath)};
  }

  void suspect(std::string_view path) { suspects_.emplace_back(path.substr(start_.size())); }

  /// As git decides whether to read a file.
  bool is_trusted(const IndexEntry& entry, const Node& node) const {
    const bool is_executable = (node.status.mode & S_IXUSR) != 0;
    const mode_t mode = node.status.type == FileType::link ? S_IFLNK : S_IFREG | (is_executable ? 0755U : 0644U);
    // Git marks an entry that it doubts with a size of 0.
    return entry.flags == 0 && entry.mode == mode && entry.has_seen(node.status) &&
           entry.modified_second() < index_second_ &&
           (node.status.size > 0 || std::string_view(entry.id.data(), empty_blob_.size()) == empty_blob_);
  }

  /// For an entry that has no node, or lies in a folder that has none.
  bool would_be_ignored(const Listing& listing, std::size_t prefix_size, const IndexEntry& entry) const {
    for (std::size_t end = entry.path.find('/', prefix_size);; end = entry.path.find('/', end + 1)) {
      if (listing.rules.ignores(top_ + entry.path.substr(0, end), end != std::string::npos)) return true;
      if (end == std::string::npos) return false;
    }
  }

  /// `own` are the entries at and beneath one name in a listing.
  void add_name(const Listing& listing, std::size_t prefix_size, std::string_view path, const Node* node, Entries own) {
    const bool is_folder = own.front().path.size() > path.size();
    if (node != nullptr && node->listing && is_folder) {
      if (node->listing->has_git || own.front().path.ends_with('/')) suspect(path);
      return add_directory(*node->listing, std::string(path) + '/', own);
    }
    const bool is_seen = node != nullptr && !node->ignored;
    if (is_seen && !is_folder && !node->is_directory() && is_trusted(own.front(), *node)) return;
    if (node != nullptr || !std::ranges::all_of(own, &IndexEntry::skips_work_tree)) suspect(path);
    for (const IndexEntry& entry : own) {
      if (entry.path.ends_with('/') || (is_seen && !is_folder)) continue;
      if ((node != nullptr && node->ignored) || would_be_ignored(listing, prefix_size, entry))
        tracked_but_ignored_.push_back(entry.path.substr(start_.size()));
    }
  }

  void add_directory(const Listing& listing, const std::string& prefix, Entries entries) {
    is_known_ &= listing.complete && listing.problems.empty();
    const auto name_of_node = [](const NodePtr& node) { return std::string_view(node->name); };
    std::vector<bool> is_indexed(listing.entries.size());
    while (!entries.empty()) {
      const std::string_view first = entries.front().path;
      const std::string_view path = first.substr(0, first.find('/', prefix.size()));
      const std::size_t count =
          path.size() < first.size() ? beneath(entries, first.substr(0, path.size() + 1)).size() : 1;
      const Entries own = entries.first(std::max<std::size_t>(count, 1));
      entries = entries.subspan(own.size());
      const std::string_view name = path.substr(std::min(prefix.size(), path.size()));
      if (name.empty()) continue;
      const auto found = std::ranges::lower_bound(listing.entries, name, {}, name_of_node);
      const bool has_node = found != listing.entries.end() && (*found)->name == name;
      if (has_node) is_indexed[found - listing.entries.begin()] = true;
      add_name(listing, prefix.size(), path, has_node ? found->get() : nullptr, own);
    }
    for (std::size_t at = 0; at < is_indexed.size(); ++at) {
      if (!is_indexed[at] && !listing.entries[at]->ignored) suspect(prefix + listing.entries[at]->name);
    }
  }

  const std::string top_;
  const std::string start_;  // of the directory's entries
  const std::int64_t index_second_;
  const std::string empty_blob_;
  const IndexEntries index_;
  std::vector<std::string> suspects_;
  std::vector<std::string> tracked_but_ignored_;
  bool is_known_ = true;
};

}  // namespace

IndexComparison compare_with_index(const Node& directory, const fs::path& path, const Repository& repository) {
  return IndexComparer(path, repository).compare(directory);
}

}  // namespace banyan
