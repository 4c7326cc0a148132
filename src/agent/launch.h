#pragma once

#include <memory>
#include <string>
#include <vector>

#include "agent/acp_types.h"
#include "agent/hosts.h"
#include "agent/profile.h"

namespace banyan {

struct AgentStates;

/// How to start one agent for one session.
struct AgentLaunch {
  Command command;                         // not yet confined
  std::vector<Grant> grants;               // its install and its state
  bool reaches_all_roots = false;          // by the profile's own means, whatever the agent advertises
  std::string mode;                        // to select in a new session, so that the agent asks as `Approval` needs
  std::vector<std::string> warnings;       // for the user, before the agent starts
  std::shared_ptr<void> login;             // hold it while the agent runs: it carries refreshed tokens in and out
  std::string session_meta;                // JSON, for the `_meta` of the requests that open a session
  std::vector<std::string> own_variables;  // that it gets although they are withheld from commands
  AgentHosts hosts;
  std::vector<McpServerCommand> servers;  // for the agent to start, beside Banyan's own
};

/// Starts the agent as an ACP server. Throws if it is not installed.
AgentLaunch plan_launch(AgentStates& states, const AgentProfile& profile, const SandboxPolicy& policy,
                        Approval approval, std::vector<McpServerCommand> servers = {});

/// Gives a command that starts a built-in agent, in its own terminal UI for instance, the same install and state as
/// `plan_launch` does. Any other command is returned as it is.
AgentLaunch plan_run(AgentStates& states, Command command, const SandboxPolicy& policy);

}  // namespace banyan
