#pragma once

#include "sandbox/plan.h"

namespace banyan {

/// Lets git work in the roots, wherever their git directories are. With `mounts`, it works in private views of them.
void add_repositories(MountTable& table, const SandboxPolicy& policy, SandboxPlan& plan, bool mounts);

}  // namespace banyan
