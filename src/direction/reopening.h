#pragma once

#include "direction/opening_plan.h"
#include "direction/removed_directions.h"
#include "git/git.h"

// A new direction that goes on with the work that a removal kept.
namespace banyan {

/// A worktree's kept work, as its repository has it now.
struct ReopenedWork {
  fs::path mainline;  // since a spare gives the worktree another path than was planned
  std::string head;
  std::string files;  // the commit that has the uncommitted ones too
};

/// Has each worktree with kept work start where that left the mainline. Throws if no repository still has any.
std::vector<ReopenedWork> plan_reopening(OpeningPlan& plan, const RemovedDirection& removed,
                                         const SandboxPolicy& policy);

/// Moves the new branch to the kept commits, and leaves uncommitted what was. `git` is the worktree's.
void bring_back(const Git& git, const ReopenedWork& work);

}  // namespace banyan
