#pragma once

#include "sandbox/plan.h"

namespace banyan {

/// Lets git commit in the writable roots, wherever their git directories are, with hooks and config read-only.
void add_repositories(MountTable& table, const SandboxPolicy& policy, SandboxPlan& plan);

}  // namespace banyan
