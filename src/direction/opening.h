#pragma once

#include <functional>
#include <stop_token>

#include "direction/direction_host.h"
#include "direction/direction_lock.h"
#include "direction/directions.h"
#include "direction/filling.h"
#include "direction/opening_plan.h"
#include "sandbox/sandbox.h"

namespace banyan {

using Notify = std::function<void(const std::string&)>;
using PrepareDirection = std::function<void(const Direction&, const Filled&, const Notify& progress)>;

void require_free_name(const Directions& directions, const Workspace& workspace, const std::string& name);

struct OpeningWatcher {
  Notify notify;
  Notify progress;
  std::stop_token stop;
};

/// Stores a planned direction as `isolating`, makes it, of the workspace's spare if it can, and returns it `ready`. If
/// anything fails, all of it goes. `prepare` runs once the files are there, and is given a way to report progress.
Direction open_direction(const DirectionHost& host, const Workspace& workspace, OpeningPlan plan,
                         const SandboxPolicy& policy, const OpeningWatcher& watcher, const PrepareDirection& prepare);

/// Deletes what a crash left of the workspace's directions that were being opened or removed.
void clear_interrupted_directions(const DirectionHost& host, const Workspace& workspace,
                                  const std::function<SandboxPolicy()>& policy, const Notify& notify);

}  // namespace banyan
