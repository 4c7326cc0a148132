#include "direction/carry/filter_state.h"

#include <algorithm>

#include "direction/carry/names.h"
#include "direction/ignored_files.h"
#include "git/repository.h"
#include "os/handles.h"

namespace banyan {
namespace {

constexpr std::uint64_t largest_filter_state = 16 << 20;
constexpr std::uint64_t least_entry_size = 4096;

// Besides names in capitals. LFS and git-annex look in the common directory.
constexpr std::string_view gits_own_names =
    "objects refs reftable logs hooks info worktrees modules branches remotes rr-cache common config config.* index "
    "index.* sharedindex.* packed-refs* shallow description commondir gitdir locked rebase-* sequencer gc.* *.lock "
    "*.pid fsmonitor* lost-found svn lfs annex banyan* .banyan*";

bool is_gits_own(const std::string& name) {
  const bool in_capitals = std::ranges::none_of(name, [](char letter) { return letter >= 'a' && letter <= 'z'; });
  return in_capitals || is_among(name, gits_own_names);
}

/// Stops once `size` is past the limit.
void list_filter_state(const Fd& git_dir, const fs::path& path, std::vector<std::string>& files, std::uint64_t& size) {
  const Fd entry = size > largest_filter_state ? Fd() : try_open_beneath(git_dir, path, OpenAs::handle);
  if (!entry) return;
  const FileStatus status = status_of(entry);
  size += std::max(status.size, least_entry_size);
  if (status.type != FileType::directory) return files.push_back(path);
  if (const Fd folder = try_open_beneath(git_dir, path, OpenAs::directory)) {
    for (const DirectoryEntry& inner : list_entries(folder)) list_filter_state(git_dir, path / inner.name, files, size);
  }
}

}  // namespace

std::vector<std::string> carry_filter_state(const Worktree& tree, const std::vector<GitConfigEntry>& config) {
  const bool has_filter = std::ranges::any_of(config, [](const GitConfigEntry& entry) {
    return entry.key.starts_with("filter.") && entry.subsection != "lfs";
  });
  const auto mainline = has_filter ? repository_at(tree.mainline) : std::nullopt;
  if (!mainline || !is_within(mainline->git_dir, tree.common_dir)) return {};
  const Fd git_dir = try_open_beneath(try_open_canonical(mainline->git_dir), ".", OpenAs::directory);
  if (!git_dir) return {};
  std::vector<std::string> too_large;
  for (const DirectoryEntry& entry : list_entries(git_dir)) {
    if (is_gits_own(entry.name)) continue;
    std::vector<std::string> files;
    std::uint64_t size = 0;
    list_filter_state(git_dir, entry.name, files, size);
    if (size > largest_filter_state) {
      too_large.push_back(entry.name);
      continue;
    }
    for (const std::string& path : files) copy_entry(mainline->git_dir, path, tree.git_dir);
  }
  return too_large;
}

}  // namespace banyan
