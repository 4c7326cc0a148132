#pragma once

#include "direction/direction.h"
#include "os/caller.h"

namespace banyan {

/// What of the mainlines git runs in a direction too, because a hook or a setting names it by its absolute path, as
/// the installers of pre-commit, lefthook and nbstripout do. Each is a file, a folder of hooks, or the environment
/// that a program lies in. They are canonical, and a direction's sandbox shows them read-only.
std::vector<fs::path> programs_in_mainlines(const Direction& direction, const Caller& caller);

}  // namespace banyan
