#include "direction/work_tree_files.h"

#include <algorithm>

namespace banyan {
namespace {

constexpr std::uint32_t gitlink_index_mode = 0160000;

std::span<const IndexEntry> entries_from(std::span<const IndexEntry> entries, const std::string& path) {
  return {std::ranges::lower_bound(entries, path, {}, &IndexEntry::path), entries.end()};
}

std::span<const IndexEntry> entries_beneath(std::span<const IndexEntry> entries, const std::string& prefix) {
  entries = entries_from(entries, prefix);
  const auto is_beneath = [&](const IndexEntry& entry) { return entry.path.starts_with(prefix); };
  return {entries.begin(), std::ranges::partition_point(entries, is_beneath)};
}

const IndexEntry* index_entry_at(std::span<const IndexEntry> entries, const std::string& path) {
  entries = entries_from(entries, path);
  return !entries.empty() && entries.front().path == path ? entries.data() : nullptr;
}

}  // namespace

std::optional<WorkTreeFiles> WorkTreeFiles::read(FileTables& tables, const SandboxPolicy& policy,
                                                 const Repository& repository) try {
  const Root root{RootKind::repository, "tree", repository.work_tree, repository.work_tree, false};
  const FileTree tree = tables.current({Scope{.roots = {root}}, policy.directories, policy.caller}, root);
  WorkTreeFiles files(repository.work_tree, read_index(repository));
  if (files.index_.empty() || !tree.problem_paths.empty()) return std::nullopt;
  files.has_inner_repositories_ = std::ranges::count(files.index_, gitlink_index_mode, &IndexEntry::mode) > 0;
  files.add_listed(*tree.top->listing, "", files.index_);
  return files;
} catch (const Error&) {
  return std::nullopt;
}

bool WorkTreeFiles::has_indexed(const std::string& path) const {
  return index_entry_at(index_, path) != nullptr || !entries_beneath(index_, path + '/').empty();
}

bool WorkTreeFiles::is_as_indexed() const {
  const auto is_checked_out = [](const IndexEntry& entry) { return !entry.skips_work_tree(); };
  return unwatched_.empty() && std::cmp_equal(std::ranges::count_if(index_, is_checked_out), unchanged_);
}

void WorkTreeFiles::add_listed(const Listing& listing, const std::string& prefix, Entries entries) {
  std::string path;
  for (const NodePtr& node : listing.entries)
    add_entry(path.assign(prefix).append(node->name), node->status, node->ignored, node->listing.get(), entries);
}

// The table leaves out an ignored folder, though git may track files in it.
void WorkTreeFiles::add_unlisted(const std::string& prefix, Entries entries) {
  const Fd folder = try_open_beneath(try_open_canonical(top_), prefix, OpenAs::directory);
  if (!folder) throw system_error("read " + (top_ / prefix).string());
  for (const auto& [name, type] : list_entries(folder)) {
    const auto status = try_status(folder, name);
    if (!status) throw system_error("read " + (top_ / prefix / name).string());
    if (std::string path = prefix + name; type != FileType::special) add_entry(path, *status, true, nullptr, entries);
  }
}

void WorkTreeFiles::add_entry(std::string& path, const FileStatus& status, bool ignored, const Listing* listing,
                              Entries entries) {
  const IndexEntry* indexed = index_entry_at(entries, path);
  if (status.type == FileType::directory) {
    if (indexed != nullptr && indexed->mode == gitlink_index_mode) {
      if (!indexed->skips_work_tree()) ++unchanged_;
      return;
    }
    const Entries inner = entries_beneath(entries, path += '/');
    const bool is_repository = listing != nullptr && listing->has_git;
    has_inner_repositories_ |= is_repository;
    if (listing != nullptr && (!is_repository || !inner.empty())) return add_listed(*listing, path, inner);
    if (!inner.empty()) return add_unlisted(path, inner);
  } else if (indexed != nullptr) {
    if (indexed->is_unwatched()) unwatched_.push_back(path);
    if (indexed->has_seen(status)) ++unchanged_;
    return;
  }
  if (ignored) ignored_.push_back(path);
  unindexed_.push_back(path);
}

}  // namespace banyan
