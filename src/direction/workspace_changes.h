#pragma once

#include "direction/directions.h"

namespace banyan {

/// Call it in the transaction that changes a workspace. Directions follow a repository that was moved. Refuses a change
/// that would cut a copy off from its project, since its work could then be neither merged nor inspected.
void follow_workspace_change(Directions& directions, const Workspace& before, const Workspace& after);

/// Refuses while it has directions.
void require_no_directions(const Directions& directions, const Workspace& workspace);

}  // namespace banyan
