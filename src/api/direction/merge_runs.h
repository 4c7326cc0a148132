#pragma once

#include "agent/profile.h"
#include "api/direction/direction_target.h"
#include "api/direction/merge_progress.h"

// What runs on the merged files before any mainline moves.
namespace banyan {

/// The agent that a chat would get. Throws if there is none, or the argument `no_mediator` is set.
AgentProfile choose_mediator(Request& request, const DirectionTarget& target);

/// One turn of a stored chat in the direction, whose id is returned. Throws unless the turn completes in time.
/// Either way the session has no process left.
std::string run_mediator(Request& request, const DirectionTarget& target, const AgentProfile& agent,
                         const std::string& brief, MergeProgress& progress);

/// Empty if no project has a verify command. Else it runs each in the direction, adds the project to `verified`, and
/// throws at the first that fails.
std::function<void()> verify_commands(Request& request, const DirectionTarget& target, MergeProgress& progress,
                                      std::vector<std::string>& verified);

}  // namespace banyan
