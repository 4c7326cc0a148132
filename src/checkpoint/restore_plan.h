#pragma once

#include "checkpoint/checkpoints.h"
#include "scope/scope.h"

namespace banyan {

/// Asks to carry out, on the present files, the selected changes of these transitions, one after the other.
/// They all hold the same roots.
struct PlanRequest {
  const CaptureSource& source;
  const Checkpoint& present;
  const std::vector<Transition>& transitions;
  const PathSelection& selection;
  bool reverting;  // the changes are known to be one turn's; else they are whatever came since a checkpoint

  bool selects(const CapturedRepository& repository) const;
};

/// Adds to `oversized` what the plan would have replaced, had `present` held it.
RestorePlan plan_changes(const ObjectStore& objects, const PlanRequest& request, std::set<fs::path>& oversized);

}  // namespace banyan
