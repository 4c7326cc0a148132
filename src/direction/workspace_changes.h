#pragma once

#include <map>
#include "direction/directions.h"

namespace banyan {

/// How directions follow a repository that was moved.
struct DirectionMoves {
  std::vector<Direction> directions;       // those that change
  std::map<fs::path, Worktree> worktrees;  // by the git directory that each had
};

/// Changes nothing. Refuses a change that would cut a copy off from its project, since its work could then be neither
/// merged nor inspected.
DirectionMoves plan_direction_moves(const Directions& directions, const Workspace& before, const Workspace& after);
void reconnect_worktrees(const DirectionMoves& moves);
/// Call it in the transaction that saves the workspace.
void save_direction_moves(Directions& directions, const DirectionMoves& moves);

/// Refuses while it has directions.
void require_no_directions(const Directions& directions, const Workspace& workspace);

}  // namespace banyan
