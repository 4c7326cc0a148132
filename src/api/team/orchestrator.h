#pragma once

#include "agent/profile.h"
#include "api/request.h"
#include "direction/direction.h"

namespace banyan {

/// The orchestrator of the direction that the argument `orchestrator` names. It is a draft if there is none yet, or if
/// the user takes the offer of a fork, and `appoint_orchestrator` then stores it.
std::shared_ptr<Session> orchestrator_to_open(Request& request);

/// Stores the session and makes it the orchestrator. A fork takes over its original's conversation and members.
void appoint_orchestrator(Request& request, const std::shared_ptr<Session>& session, Approval approval);

/// Refuses what is wrong with `agent` and `approve` while the direction is not made yet.
void require_startable(Request& request);

/// Sets a new direction's orchestrator to work on the goal, and adds that to the reply.
void start_on_goal(Request& request, const Workspace& workspace, const Direction& direction, Reply& reply);

Operation instructions_operation();

}  // namespace banyan
