#pragma once

#include "direction/direction.h"
#include "direction/direction_host.h"
#include "sandbox/sandbox.h"

namespace banyan {

/// What the names of a removed direction's recovery refs start with; it ends in a slash.
std::string recovery_prefix(const Direction& direction);

enum class BranchWork { is_safe, unknown };

/// Deletes the worktrees, the branches that Banyan made, and at last the record, however little of them exists. So it
/// can be run again after a crash. With `unknown`, a branch that has moved gets a recovery ref first.
/// The files go to the trash. Returns a sentence for each branch that stays.
std::vector<std::string> discard_direction(const DirectionHost& host, const Direction& direction,
                                           const SandboxPolicy& policy, BranchWork work);

}  // namespace banyan
