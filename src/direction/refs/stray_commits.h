#pragma once

#include "direction/direction.h"
#include "git/git.h"
#include "os/directories.h"

// What git holds for a worktree without a ref, and so forgets along with it.
namespace banyan {

/// What a stopped rebase or merge has stashed; empty if nothing.
std::string autostash_of(const Worktree& tree);

/// One commit whose parents lead to all that only the worktree's reflogs, its own refs and a stopped operation have:
/// amended and reset commits, and those made on a detached HEAD. Empty if `kept`, the base commit and the refs that
/// outlast the direction have it all. `git` is the repository's own.
std::string gather_stray_commits(const Git& git, const Direction& direction, const Worktree& tree,
                                 const Directories& directories, const std::vector<std::string>& kept);

/// The git directories of its submodules, also of those that are no longer checked out.
std::vector<fs::path> submodule_git_dirs(const Worktree& tree);

}  // namespace banyan
