#pragma once

#include "direction/direction.h"
#include "direction/work_tree_files.h"
#include "git/changes.h"
#include "git/git.h"

namespace banyan {

/// The overlooked files of a worktree that are neither as the mainline has them nor as they were carried from it.
/// Paths are relative to the worktree.
struct Leftovers {
  std::vector<std::string> kept;         // files and links, and with a final slash a nested repository's empty folders
  std::vector<std::string> rebuildable;  // folders such as `node_modules/`, which are not kept
  std::vector<std::string> unreadable;
};

/// What no commit of this work tree would hold: its outermost ignored entries, and its unwatched and filtered files.
std::vector<std::string> overlooked_entries(const Git& git, const fs::path& work_tree, const std::stop_token& stop);

/// The same without a scan, for a worktree that holds no other repository. `status` is its present one, and `view` the
/// git directory that its sandbox has.
std::vector<std::string> overlooked_entries(const Git& git, const Worktree& tree, const WorkTreeFiles& files,
                                            const RepositoryStatus& status, const fs::path& view, const Caller& caller);

/// `entries` are the overlooked ones of the worktree and its submodules. `setting` amends what is rebuildable.
Leftovers find_leftovers(const std::vector<std::string>& entries, const Direction& direction, const Worktree& tree,
                         const std::vector<std::string>& setting);

}  // namespace banyan
