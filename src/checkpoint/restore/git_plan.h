#pragma once

#include "checkpoint/checkpoints.h"
#include "checkpoint/restore/restore_plan.h"
#include "checkpoint/stored_tree.h"

namespace banyan {

/// Adds to the plan what the transitions, one after the other, do to the selected repositories.
void plan_git_changes(TreeReader& trees, const PlanRequest& request, RestorePlan& plan);

}  // namespace banyan
