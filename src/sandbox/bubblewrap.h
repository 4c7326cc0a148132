#pragma once

#include "sandbox/plan.h"

namespace banyan {

/// The command by which bubblewrap runs `command` under the plan.
Command bubblewrap_command(const fs::path& bwrap, const SandboxPlan& plan, Command command);

}  // namespace banyan
