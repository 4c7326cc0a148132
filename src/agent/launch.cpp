#include "agent/launch.h"

#include <algorithm>

#include "agent/builtin_profiles.h"
#include "agent/mcp_servers.h"
#include "agent/own_keys.h"
#include "agent/program_grants.h"
#include "agent/terminal_ui.h"

namespace banyan {
namespace {

void grant_builtin(AgentStates& states, const BuiltinProfile& agent, const SandboxPolicy& policy, AgentLaunch& launch) {
  const fs::path& project = policy.scope.active().path;
  const StateLayout layout = agent.state(policy.caller, project);
  grant_state(states, agent.name, layout, policy, launch);
  launch.hosts = agent_hosts(agent.name, &layout, policy);
  // Claude heeds no TMPDIR, and under Landlock only a variable leads to the private /tmp.
  if (agent.name == "claude") launch.command.env["CLAUDE_CODE_TMPDIR"] = "/tmp";
  for (const fs::path& file : layout.mcp_servers) {
    for (const auto& server : mcp_server_commands(file, project)) grant_program(server, policy, launch.grants);
  }
  std::vector<fs::path> settings_files = layout.mcp_servers;
  settings_files.push_back(layout.directories.front().path / "settings.json");
  give_own_keys(agent.name, settings_files, policy, launch);
}

}  // namespace

AgentLaunch plan_launch(AgentStates& states, const AgentProfile& profile, const SandboxPolicy& policy,
                        Approval approval, std::vector<McpServerCommand> servers) {
  require_installed(profile);
  AgentLaunch launch{.command = {.argv = profile.command,
                                 .cwd = policy.scope.active().path,
                                 .env = policy.caller.env,
                                 .umask = policy.caller.umask}};
  launch.servers = std::move(servers);
  if (policy.enabled) {
    grant_program(profile.command, policy, launch.grants);
    for (const McpServerCommand& server : launch.servers) {
      std::vector<std::string> command = server.args;
      command.insert(command.begin(), server.command);
      grant_program(command, policy, launch.grants);
    }
  }
  if (const BuiltinProfile* agent = find_builtin_profile(profile.name)) {
    agent->adapt(launch, policy, approval);
    if (policy.enabled) grant_builtin(states, *agent, policy, launch);
    const fs::path home = agent->state(policy.caller, launch.command.cwd).directories.front().path;
    if (approval != Approval::all) agent->make_ask(launch, {policy, approval, home});
  } else {
    give_own_keys(profile.name, {}, policy, launch);
    if (policy.enabled) launch.hosts = agent_hosts(profile.name, nullptr, policy);
  }
  return launch;
}

AgentLaunch plan_run(AgentStates& states, Command command, const SandboxPolicy& policy) {
  AgentLaunch launch{.command = std::move(command)};
  std::vector<std::string>& argv = launch.command.argv;
  const std::string name = fs::path(argv.at(0)).filename();
  const auto agent = std::ranges::find_if(
      builtin_profiles(), [&](const BuiltinProfile& known) { return name == known.name || name == known.program; });
  if (agent == builtin_profiles().end()) return launch;

  const auto added = terminal_ui_arguments(name, launch.command.cwd, policy);
  argv.insert(argv.begin() + 1, added.begin(), added.end());
  // The ACP adapters bring the agent's own program with them.
  if (!find_program(argv.front(), policy.caller.env)) {
    const AgentProfile profile = locate_builtin(*agent, policy.directories, policy.caller);
    require_installed(profile);
    argv.front() = profile.command.front();
    const auto& arguments = agent->terminal_arguments;
    if (name == agent->name) argv.insert(argv.begin() + 1, arguments.begin(), arguments.end());
  }
  if (policy.enabled) {
    grant_program({argv.front()}, policy, launch.grants);
    grant_builtin(states, *agent, policy, launch);
  }
  return launch;
}

}  // namespace banyan
