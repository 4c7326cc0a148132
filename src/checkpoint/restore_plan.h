#pragma once

#include "checkpoint/checkpoints.h"
#include "scope/scope.h"

namespace banyan {

/// Plans to carry out, on the present files, the selected changes of these transitions, one after the other.
/// They all hold the same roots.
RestorePlan plan_changes(const ObjectStore& objects, const Scope& scope, const Checkpoint& present,
                         const std::vector<Transition>& transitions, const PathSelection& selection);

}  // namespace banyan
