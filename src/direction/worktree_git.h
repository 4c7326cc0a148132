#pragma once

#include "direction/direction.h"
#include "git/git.h"
#include "sandbox/sandbox.h"

// Git for making and deleting a worktree, when no session can be in it. `policy` is that of a mainline session.
// None runs hooks, signs or reaches the network.
namespace banyan {

/// In the mainline, for refs and the list of worktrees. It must not be used to check out the direction's files, since
/// a filter may be a script among them.
Git repository_git(SandboxPolicy policy, const Worktree& tree);

/// In the mainline, read-only. Its sandbox has no hooks or worktrees to protect, and so starts sooner.
Git inspecting_git(SandboxPolicy policy, const Worktree& tree);

/// In a directory of the worktree or the mainline. It can write only the worktree and that one's own git directory.
Git filling_git(SandboxPolicy policy, const Worktree& tree, const fs::path& directory);

/// Makes the index and the files those of the commit, whatever they were. It writes only those that differ.
void check_out_commit(const Git& git, const std::string& commit, const RunOptions& options);

/// Writes the worktree's `.git` file.
void link_to_git_dir(const Worktree& tree, mode_t umask);

/// The reason that the direction's worktrees are locked with. It also tells them from all others after a crash.
std::string worktree_lock_reason(const Direction& direction);

}  // namespace banyan
