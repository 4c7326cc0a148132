#pragma once

#include "direction/direction.h"
#include "git/git.h"
#include "sandbox/sandbox.h"

// What a direction keeps for each repository, in `views/ID/KEY` of the data directory:
//   git/      what the sandbox shows in place of the repository's git directory; an agent writes it
//   shown.v1  the repository's refs as they were at the last exchange
// Making only the branch writable in the real directory lost: a rebase needs `packed-refs`, and `gc` moves refs there.
namespace banyan {

fs::path views_directory(const Direction& direction, const Directories& directories);
fs::path view_directory(const Direction& direction, const Worktree& tree, const Directories& directories);

/// False for a repository that keeps its refs in a reftable.
bool can_have_view(const Worktree& tree);

/// Creates the private git directory if need be, and copies the repository's HEAD, config and shallow list into it.
void refresh_private_git(const Worktree& tree, const fs::path& private_dir);

/// Git on the repository itself, without hooks, in a sandbox that can write nothing else and fetches nothing.
Git carrying_git(const Worktree& tree, const SandboxPolicy& policy);

}  // namespace banyan
