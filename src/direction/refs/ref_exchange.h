#pragma once

#include <string>
#include <vector>

#include "direction/direction.h"
#include "sandbox/sandbox.h"

// In a direction's sandbox git has the repository's objects, but refs and a config of its own. The exchange carries the
// direction's branch out to the repository, and all the repository's refs in. It happens by itself around every process
// of a session in the direction. Any session's `sandbox_policy()` serves as `policy`.
namespace banyan {

/// Call it before reading the direction's branch from the mainline's side. Starts no process unless a ref has moved
/// inside. Passes over a worktree whose git directory has gone. Throws if a branch cannot be carried.
void exchange_refs(const Direction& direction, const SandboxPolicy& policy);

/// What the user has not been told yet, such as that a branch moved on both sides.
std::vector<std::string> take_exchange_notices(const Direction& direction, const Directories& directories);

/// For the policy of a session in the direction.
DirectionLayout layout_of(const Direction& direction, const SandboxPolicy& policy);

/// Empty while the worktree is on its branch. Else what it is doing instead, to follow its name: "is on the branch x
/// instead of y", "is detached from y", "is in the middle of a rebase", "has lost its git directory".
std::string departure_from_branch(const Worktree& tree);

/// Work that only the sandbox's git knows of.
struct PrivateRef {
  std::string name;  // `refs/heads/x`, `refs/tags/x`, `stash@{0}`, or `HEAD` if detached
  std::string commit;
};

/// Stashes, and branches and tags that were made or moved inside, unless a ref of the repository is at the same commit.
/// Each exchange keeps them from `git gc` with a ref in `refs/banyan/held/ID/`.
std::vector<PrivateRef> private_refs(const Direction& direction, const Worktree& tree, const Directories& directories);

/// Deletes the private git directories and the refs that hold their work. Whoever wants that work saves it first.
void discard_views(const Direction& direction, const SandboxPolicy& policy);

}  // namespace banyan
