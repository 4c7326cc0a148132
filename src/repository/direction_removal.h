#pragma once

#include "direction/direction_host.h"
#include "direction/leftovers.h"
#include "repository/direction_standing.h"
#include "sandbox/sandbox.h"
#include "session/session_scope.h"

namespace banyan {

/// What removing a direction would mean for one of its worktrees.
struct WorktreeRemoval {
  Worktree tree;
  std::vector<std::string> obstacles;                // each follows the worktree's name, and takes --force
  std::map<std::string, std::string> recovery_refs;  // commits, by the full name of the ref
  std::string work_ref;                              // the one of them with which to go on, if any
  std::string work_head;
  Leftovers leftovers;
  bool keeps_whole = false;  // it holds work that no commit can, so the directory is moved and not deleted
};

/// `inside` may be null if the standing has a problem. `policy` is the mainline's.
WorktreeRemoval plan_removal(const Direction& direction, const WorktreeStanding& standing,
                             const std::optional<SessionScope>& inside, const SandboxPolicy& policy,
                             const std::stop_token& stop);

/// Where the files that are kept of this worktree go.
fs::path kept_directory(const Directories& directories, const Direction& direction, const Worktree& tree);

/// Saves all that the plans keep, and only then deletes. Returns what else the user must know.
std::vector<std::string> remove_direction(const DirectionHost& host, Direction direction,
                                          const std::vector<WorktreeRemoval>& plans, const SandboxPolicy& policy);

}  // namespace banyan
