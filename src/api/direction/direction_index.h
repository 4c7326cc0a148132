#pragma once

#include "api/direction/direction_target.h"

namespace banyan {

/// Lists the worktrees' files, and has them read in the background: a search meanwhile is slower, and as right.
void index_worktrees(Services& services, const DirectionTarget& target);

}  // namespace banyan
