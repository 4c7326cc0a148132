#pragma once

#include "agent/profile.h"
#include "api/request.h"
#include "api/session/session_view.h"
#include "direction/direction.h"
#include "team/orchestrating.h"

// The orchestrator of a new direction. Both steps act on the arguments of `direction.new`.
namespace banyan {

/// Refuses what is wrong with `agent` and `approve` while the direction is not made yet.
void require_startable(Request& request);

struct StartedOrchestrator {
  std::string session;
  std::string agent;
  Approval approve = Approval::ask;
  std::string direction;
};
BOOST_DESCRIBE_STRUCT(StartedOrchestrator, (), (session, agent, approve));

struct OrchestratorOrder {
  std::string goal;
  std::string agent;  // empty for the one that a chat would get
  std::optional<Approval> approve;
  /// Calls what begins its turn, and decides what happens if the checkpoint fails.
  std::function<void(const SessionScope&, const std::function<void()>& begin)> begin_turn;
};

/// Sets it to work, and returns at once. It needs no client.
StartedOrchestrator start_orchestrator(Teams& teams, const OrchestratorOpening& opening,
                                       const OrchestratorOrder& order);

struct GoalStart {
  std::optional<StartedOrchestrator> orchestrator;
  Omittable<CauseAndRemedy> not_started;
};
BOOST_DESCRIBE_STRUCT(GoalStart, (), (orchestrator, not_started));

/// Sets the direction's orchestrator to work on the goal. Throws if that fails.
StartedOrchestrator start_on_recorded_goal(Request& request, const Workspace& workspace, const Direction& direction);

/// The same for a new direction, which stays open if it fails.
GoalStart start_on_goal(Request& request, const Workspace& workspace, const Direction& direction);
std::string goal_start_text(const GoalStart& start);

Operation instructions_operation();

}  // namespace banyan
