#pragma once

#include "direction/direction.h"
#include "sandbox/sandbox.h"

// How a repository comes to know a direction's worktree and branch, and to forget them.
namespace banyan {

/// Registers the worktree, locked and without an index, makes its branch and sets `tree.git_dir`. A spare's files may
/// be there already.
void add_worktree(const Direction& direction, Worktree& tree, const SandboxPolicy& policy);

/// Deletes its git directory, however little of that exists.
void unregister_worktree(const Direction& direction, const Worktree& tree);

}  // namespace banyan
