#pragma once

#include "api/request.h"
#include "commands/commands.h"

// What the tools that run a shell command have in common.
namespace banyan {

/// Throws if it is over a day.
std::chrono::seconds checked_timeout(std::int64_t seconds);

/// The session's commands. Tells the caller how the sandbox falls short, if it does.
std::shared_ptr<Commands> commands_to_run_in(Request& request);

}  // namespace banyan
