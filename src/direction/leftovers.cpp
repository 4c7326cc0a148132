#include "direction/leftovers.h"

#include <algorithm>

#include "direction/ignored_files.h"
#include "direction/note_files.h"
#include "os/handles.h"

namespace banyan {
namespace {

// For each outermost ignored entry.
constexpr std::size_t most_kept_files = 1000;
constexpr std::uint64_t most_kept_bytes = 20'000'000;

bool same_content(const Fd& first, const Fd& second) {
  std::vector<char> ours(1 << 16);
  std::vector<char> theirs(ours.size());
  for (std::uint64_t offset = 0;; offset += ours.size()) {
    const std::size_t count = read_at(first, offset, ours);
    if (count != read_at(second, offset, theirs) || ours != theirs) return false;
    if (count < ours.size()) return true;
  }
}

class LeftoverSearch {
 public:
  LeftoverSearch(const Direction& direction, const Worktree& tree)
      : direction_(direction), tree_(tree), top_(try_open_canonical(tree.path)) {}

  /// Gives up, with false, once there is too much.
  bool collect(const fs::path& path) {
    if (std::ranges::count(direction_.worktrees, tree_.path / path, &Worktree::path) > 0) return true;
    const Fd entry = try_open_beneath(top_, path, OpenAs::handle);
    if (!entry) return false;
    const FileStatus status = status_of(entry);
    if (status.type == FileType::directory) {
      const Fd directory = try_open_beneath(top_, path, OpenAs::directory);
      return directory && std::ranges::all_of(list_entries(directory),
                                              [&](const DirectoryEntry& inner) { return collect(path / inner.name); });
    }
    if (status.type == FileType::special || is_held_elsewhere(path)) return true;
    files.push_back(path);
    bytes_ += status.size;
    return files.size() <= most_kept_files && bytes_ <= most_kept_bytes;
  }

  bool is_held_elsewhere(const std::string& path) const {
    std::error_code error;
    if (fs::is_symlink(tree_.path / path, error)) {
      const fs::path target = fs::read_symlink(tree_.path / path, error);
      return target == tree_.mainline / path || target == fs::read_symlink(tree_.mainline / path, error);
    }
    if (const FileContent noted = read_noted_file(tree_.path, path); noted && !renoted(noted, "")) return true;
    const Fd ours = try_open_beneath(top_, path, OpenAs::input);
    const Fd theirs = try_open_beneath(try_open_canonical(tree_.mainline), path, OpenAs::input);
    return ours && theirs && status_of(ours).type == FileType::file && status_of(theirs).type == FileType::file &&
           same_content(ours, theirs);
  }

  std::vector<std::string> files;

 private:
  const Direction& direction_;
  const Worktree& tree_;
  Fd top_;
  std::uint64_t bytes_ = 0;
};

}  // namespace

std::vector<std::string> overlooked_entries(const Git& git, const fs::path& work_tree, const std::stop_token& stop) {
  std::vector<std::string> entries = ignored_entries(git, stop);
  std::vector<std::string> files = unwatched_files(git);
  std::ranges::move(filtered_files(git), std::back_inserter(files));
  for (std::string& path : files) {
    std::error_code absent;
    if (fs::is_regular_file(fs::symlink_status(work_tree / path, absent))) entries.push_back(std::move(path));
  }
  return entries;
}

Leftovers find_leftovers(const std::vector<std::string>& entries, const Direction& direction, const Worktree& tree) {
  Leftovers leftovers;
  for (const std::string& entry : entries) {
    if (!entry_exists(tree.path / entry)) continue;
    LeftoverSearch search(direction, tree);
    if (search.collect(normal_path(entry))) {
      std::ranges::move(search.files, std::back_inserter(leftovers.kept));
    } else {
      leftovers.bulky.push_back(entry);
    }
  }
  // What `.worktreeinclude` names belongs to the work, whatever its size.
  const LeftoverSearch search(direction, tree);
  for (std::string& path : included_among(leftovers.bulky, direction, tree, tree.path)) {
    std::erase(leftovers.bulky, path);
    if (!search.is_held_elsewhere(path)) leftovers.kept.push_back(std::move(path));
  }
  std::ranges::sort(leftovers.kept);
  leftovers.kept.erase(std::ranges::unique(leftovers.kept).begin(), leftovers.kept.end());
  return leftovers;
}

}  // namespace banyan
