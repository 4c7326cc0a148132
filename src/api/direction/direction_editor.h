#pragma once

#include "api/operation.h"
#include "direction/direction.h"
#include "workspace/workspace.h"

namespace banyan {

/// The workspace with each root where the direction has it. Those of which it has no copy are read-only.
Workspace as_placed_in(Workspace workspace, const Direction& direction);

Operation direction_open_operation();

}  // namespace banyan
