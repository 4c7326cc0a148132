#pragma once

#include "sandbox/plan.h"

namespace banyan {

/// The command by which bubblewrap runs `command` under the plan.
Command bubblewrap_command(const fs::path& bwrap, const SandboxPlan& plan, Command command,
                           const std::optional<GateTicket>& gate = {});

/// Whether this is a command of bubblewrap's that has not yet made all its mounts, or has failed to.
bool mounts_are_unfinished(const Command& command);

}  // namespace banyan
