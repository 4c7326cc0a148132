#pragma once

#include <set>

#include "sandbox/plan.h"

namespace banyan {

/// Brings a view up to date and shows it in place of its repository, with the real objects read-only. Guards the hooks
/// and settings that lie in a work tree. `inner` are the other mounts, some of which may lie in the view.
/// Returns the git directories whose objects it shows.
std::set<fs::path> mount_view(MountTable& table, const SandboxPolicy& policy, SandboxPlan& plan,
                              const ViewLayout& layout, bool writable, const std::vector<fs::path>& inner);

}  // namespace banyan
