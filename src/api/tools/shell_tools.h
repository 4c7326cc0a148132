#pragma once

#include "api/request.h"
#include "commands/commands.h"

// What the tools that run a shell command have in common.
namespace banyan {

/// From the argument `timeout`. Throws if it is over a day.
std::chrono::seconds requested_timeout(const Request& request, std::int64_t otherwise);

/// The session's commands. Tells the caller how the sandbox falls short, if it does.
std::shared_ptr<Commands> commands_to_run_in(Request& request);

}  // namespace banyan
