#pragma once

#include "sandbox/plan.h"

namespace banyan {

/// The path of a bubblewrap that works here. Throws, with the cause and the fix, if there is none.
fs::path require_bubblewrap(const SandboxPolicy& policy);

/// The command by which bubblewrap runs `command` under the plan.
Command bubblewrap_command(const fs::path& bwrap, const SandboxPlan& plan, Command command);

}  // namespace banyan
