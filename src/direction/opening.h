#pragma once

#include <functional>
#include <stop_token>

#include "direction/carry/dependencies.h"
#include "direction/direction_lock.h"
#include "direction/directions.h"
#include "direction/opening_plan.h"
#include "sandbox/sandbox.h"

namespace banyan {

using Notify = std::function<void(const std::string&)>;
using PrepareDirection =
    std::function<void(const Direction&, const std::vector<Dependencies>&, const Notify& progress)>;

void require_free_name(const Directions& directions, const Workspace& workspace, const std::string& name);

/// Stores a planned direction as `isolating`, makes it, and returns it `ready`. If anything fails, all of it goes.
/// `prepare` runs once the files are there, and is given a way to report progress.
Direction open_direction(Database& database, DirectionLocks& locks, const Workspace& workspace, OpeningPlan plan,
                         const SandboxPolicy& policy, const Notify& notify, const std::stop_token& stop,
                         const PrepareDirection& prepare);

/// Deletes what a crash left of the workspace's directions that were being opened or removed.
void clear_interrupted_directions(Database& database, DirectionLocks& locks, const Workspace& workspace,
                                  const std::function<SandboxPolicy()>& policy, const Notify& notify);

}  // namespace banyan
