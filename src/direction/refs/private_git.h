#pragma once

#include "direction/direction.h"
#include "git/git.h"
#include "sandbox/sandbox.h"

// A direction has one view of each repository, in `views/ID/KEY` of the data directory, for all its sessions.
namespace banyan {

fs::path views_directory(const Direction& direction, const Directories& directories);
fs::path view_directory(const Direction& direction, const Worktree& tree, const Directories& directories);

/// Git on the repository itself, without hooks, in a sandbox that can write nothing else and fetches nothing.
Git carrying_git(const Worktree& tree, const SandboxPolicy& policy);

}  // namespace banyan
