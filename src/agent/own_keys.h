#pragma once

#include "agent/launch.h"

namespace banyan {

/// Lets an agent have the keys of its profile, those of `agents.NAME.variables`, and the variables to which the user's
/// settings for it refer, as for a model provider or an MCP server. A built-in agent's shell commands lose them again.
void give_own_keys(const std::string& agent, const std::vector<fs::path>& settings_files, const SandboxPolicy& policy,
                   AgentLaunch& launch);

}  // namespace banyan
