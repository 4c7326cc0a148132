#include "direction/work_tree_files.h"

#include <algorithm>

#include "direction/refs/ref_files.h"
#include "git/config.h"

namespace banyan {
namespace {

constexpr std::uint32_t gitlink_index_mode = 0160000;
constexpr std::uint32_t assume_unchanged_flag = 0x8000;
constexpr std::uint32_t skip_worktree_flag = 0x4000U << 16U;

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

bool is_as_git_saw_it(const IndexEntry& entry, const FileStatus& status) {
  // The change time and the modification time, each as seconds and nanoseconds; the size comes last.
  const auto time_at = [&](std::size_t field) {
    return (std::int64_t{entry.status.at(field)} * 1'000'000'000) + entry.status.at(field + 1);
  };
  return time_at(0) == status.changed_ns && time_at(2) == status.modified_ns &&
         entry.status.back() == static_cast<std::uint32_t>(status.size);
}

}  // namespace

std::optional<WorkTreeFiles> WorkTreeFiles::read(FileTables& tables, const SandboxPolicy& policy,
                                                 const Repository& repository) try {
  const Root root{RootKind::repository, "tree", repository.work_tree, repository.work_tree, false};
  const FileTree tree = tables.current({Scope{.roots = {root}}, policy.directories, policy.caller}, root);
  const Fd git_dir = try_open_canonical(repository.git_dir);
  const auto read = [&](const std::string& name) { return read_beneath(git_dir, name); };
  const std::string index = read("index");
  if (index.empty() || !tree.problem_paths.empty()) return std::nullopt;
  WorkTreeFiles files(repository.work_tree,
                      parse_index(index, object_id_size(read_git_file(repository.common_dir / "config")), read));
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
  const auto is_checked_out = [](const IndexEntry& entry) { return (entry.flags & skip_worktree_flag) == 0; };
  return unwatched_.empty() && std::cmp_equal(std::ranges::count_if(index_, is_checked_out), unchanged_);
}

void WorkTreeFiles::add_listed(const Listing& listing, const std::string& prefix, Entries entries) {
  for (const NodePtr& node : listing.entries)
    add_entry(prefix + node->name, node->status, node->ignored, node->listing.get(), entries);
}

// The table leaves out an ignored folder, though git may track files in it.
void WorkTreeFiles::add_unlisted(const std::string& prefix, Entries entries) {
  const Fd folder = try_open_beneath(try_open_canonical(top_), prefix, OpenAs::directory);
  if (!folder) throw system_error("read " + (top_ / prefix).string());
  for (const auto& [name, type] : list_entries(folder)) {
    const auto status = try_status(folder, name);
    if (!status) throw system_error("read " + (top_ / prefix / name).string());
    if (type != FileType::special) add_entry(prefix + name, *status, true, nullptr, entries);
  }
}

void WorkTreeFiles::add_entry(std::string path, const FileStatus& status, bool ignored, const Listing* listing,
                              Entries entries) {
  const IndexEntry* indexed = index_entry_at(entries, path);
  if (status.type == FileType::directory) {
    if (indexed != nullptr && indexed->mode == gitlink_index_mode) {
      if ((indexed->flags & skip_worktree_flag) == 0) ++unchanged_;
      return;
    }
    const Entries inner = entries_beneath(entries, path += '/');
    const bool is_repository = listing != nullptr && listing->has_git;
    has_inner_repositories_ |= is_repository;
    if (listing != nullptr && (!is_repository || !inner.empty())) return add_listed(*listing, path, inner);
    if (!inner.empty()) return add_unlisted(path, inner);
  } else if (indexed != nullptr) {
    if ((indexed->flags & (assume_unchanged_flag | skip_worktree_flag)) != 0) unwatched_.push_back(std::move(path));
    if (is_as_git_saw_it(*indexed, status)) ++unchanged_;
    return;
  }
  if (ignored) ignored_.push_back(path);
  unindexed_.push_back(std::move(path));
}

}  // namespace banyan
