#pragma once

#include <functional>
#include <stop_token>

#include "direction/carry/dependencies.h"

namespace banyan {

class Session;

/// Runs `commands.setup` of each project that is copied, in the projects' order, in the sandbox of a session in the
/// direction. One that would only install what was carried is skipped. Throws with the end of the output if one fails.
/// Returns the dependencies that no command has seen to.
std::vector<Dependencies> run_setup_commands(Session& inside, std::vector<Dependencies> dependencies,
                                             const std::function<void(const std::string&)>& progress,
                                             const std::stop_token& stop);

/// For each of these that is not ready, a notice that says why, and names the command that installs them.
std::vector<std::string> propose_installing(const Session& inside, const std::vector<Dependencies>& dependencies);

}  // namespace banyan
