#pragma once

#include <functional>
#include <stop_token>

#include "direction/direction.h"

namespace banyan {

class Session;

/// Runs `commands.setup` of each project that is copied, in the projects' order, in the sandbox of a session in the
/// direction. Throws with the end of the output if one fails.
void run_setup_commands(Session& inside, const std::function<void(const std::string&)>& progress,
                        const std::stop_token& stop);

}  // namespace banyan
