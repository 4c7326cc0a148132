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

/// What a plan would have changed, had the present checkpoint held it.
struct Oversized {
  std::set<fs::path> replaced;
  std::set<fs::path> deleted;
  bool any_went = false;  // something that was not held has gone, and one of those may be it at a new place
};

RestorePlan plan_changes(const ObjectStore& objects, const PlanRequest& request, Oversized& oversized);

}  // namespace banyan
