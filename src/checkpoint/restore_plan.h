#pragma once

#include "checkpoint/checkpoints.h"
#include "scope/scope.h"

namespace banyan {

/// Plans to carry out, on the present files, the selected changes that lead from one checkpoint to another.
RestorePlan plan_changes(const ObjectStore& objects, const Scope& scope, const Checkpoint& present,
                         const Checkpoint& from, const Checkpoint& to, const PathSelection& selection);

}  // namespace banyan
