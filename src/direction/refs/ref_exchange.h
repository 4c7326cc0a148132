#pragma once

#include <string>
#include <vector>

#include "direction/direction.h"
#include "git/view/private_refs.h"
#include "sandbox/sandbox.h"

// In a direction's sandbox git has refs and a config of its own. The exchange carries the direction's branch out to the
// repository, and all the repository's refs in. It happens by itself around every process of a session in the
// direction. Any session's `sandbox_policy()` serves as `policy`.
namespace banyan {

/// Call it before reading the direction's branch from the mainline's side. Throws if a branch cannot be carried.
void exchange_refs(const Direction& direction, const SandboxPolicy& policy);

/// For the policy of a session in the direction.
DirectionLayout layout_of(const Direction& direction, const Directories& directories);

/// Empty while the worktree is on its branch. Else what it is doing instead, to follow its name: "is on the branch x
/// instead of y", "has left its branch y", "is in the middle of a rebase", "has lost its git directory".
std::string departure_from_branch(const Worktree& tree);

/// Work that only the sandbox's git knows of.
std::vector<PrivateRef> private_refs(const Direction& direction, const Worktree& tree, const Directories& directories);

/// Whether the latest move of the worktree's branch, to this commit, came from its sandbox.
bool was_moved_inside(const Direction& direction, const Worktree& tree, const Directories& directories,
                      const std::string& tip);

/// Deletes the views and the refs that hold their work. Whoever wants that work saves it first.
void discard_views(const Direction& direction, const SandboxPolicy& policy);

}  // namespace banyan
