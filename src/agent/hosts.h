#pragma once

#include "gate/host.h"
#include "sandbox/sandbox.h"

namespace banyan {

struct StateLayout;

/// Where an agent connects by itself.
struct AgentHosts {
  std::string name;  // empty if no agent runs
  std::vector<HostPort> needed;
  std::vector<std::string> proxies;  // that its own settings name
  /// Refused without a question or a notice: its telemetry, and what it fetches as it starts.
  std::vector<HostPort> needless;
  std::vector<HostPort> needless_at_start;
  /// The agent sets it for the commands that it runs, which are asked about whatever the host.
  std::string command_variable;
};

/// Its model and login hosts, and the base URLs and MCP servers in the user's environment and settings.
/// An agent that the user added has no layout.
AgentHosts agent_hosts(const std::string& name, const StateLayout* layout, const SandboxPolicy& policy);

}  // namespace banyan
