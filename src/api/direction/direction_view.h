#pragma once

#include "api/direction/direction_target.h"
#include "api/operation.h"
#include "repository/direction_standing.h"

namespace banyan {

/// A direction with the standing of each of its worktrees; with none while it is not ready.
struct DirectionCard {
  Direction direction;
  std::shared_ptr<Session> inside;  // without the worktrees that have gone; null if there can be none
  std::vector<WorktreeStanding> standings;
  std::vector<std::string> running;  // the ids of sessions
};

/// Leaves out conflicts with other directions.
DirectionCard card_of(Request& request, const Workspace& workspace, const Direction& direction);

/// Of one that has just been opened, without asking git.
Reply opened_reply(const Workspace& workspace, const Direction& direction);

/// The mainline and all directions.
Reply directions_reply(Request& request, const Workspace& workspace);

/// One of them, in more detail.
Reply direction_reply(Request& request, const Workspace& workspace, const std::string& name);

/// The ids of the sessions that are running in it.
std::vector<std::string> sessions_running_in(Request& request, const Direction& direction);

}  // namespace banyan
