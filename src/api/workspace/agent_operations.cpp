#include <fmt/format.h>

#include "agent/install.h"
#include "agent/profile.h"
#include "api/typed.h"
#include "api/workspace/named_agent.h"
#include "base/error.h"
#include "base/text.h"

namespace banyan {
namespace {

AgentProfile named_agent(Request& request, const std::string& name) {
  const Services& services = request.services();
  return agent_profile(name, services.database, services.directories, request.caller());
}

struct ShownAgent : AgentProfile {
  bool available() const { return !command.empty(); }
  std::string source() const {
    if (!built_in) return "added";
    if (!available()) return "not installed";
    return pinned ? "installed" : "on PATH";
  }
};
BOOST_DESCRIBE_STRUCT(ShownAgent, (), (name, built_in, available, source, command));

struct AgentList {
  std::vector<ShownAgent> agents;
};
BOOST_DESCRIBE_STRUCT(AgentList, (), (agents));

AgentList agent_list(Request& request) {
  const Services& services = request.services();
  AgentList list;
  for (const AgentProfile& profile : agent_profiles(services.database, services.directories, request.caller())) {
    list.agents.push_back({profile});
  }
  return list;
}

std::string agent_list_text(const AgentList& list) {
  return table(mapped(list.agents, [&](const ShownAgent& agent) {
    return Strings{agent.name, agent.source(), printable(join(agent.command, " "))};
  }));
}

struct InstalledAgent : ShownAgent {
  std::string text;
};
BOOST_DESCRIBE_STRUCT(InstalledAgent, (ShownAgent), ());

InstalledAgent agent_install(Request& request, const NamedAgent& given) {
  const AgentProfile profile = named_agent(request, given.name);
  const BuiltinProfile* agent = find_builtin_profile(profile.name);
  if (agent == nullptr) {
    throw Error(ErrorKind::refused, profile.name + " is not a built-in agent", "Install it by its own means.");
  }
  if (profile.pinned)
    return {ShownAgent{profile}, fmt::format("{} {} is installed already.\n", agent->name, agent->version)};

  request.notice(fmt::format("Installing {}@{} with npm...", agent->package, agent->version));
  install_agent(*agent, request.services().directories, request.caller(), request.stop());
  return {ShownAgent{named_agent(request, given.name)},
          fmt::format("Installed {0} {1}. If you are not logged in yet, run `banyan agent login {0}`.\n", agent->name,
                      agent->version)};
}

struct AgentAddArguments {
  BANYAN_POSITIONAL(std::string, name, "The agent");
  BANYAN_POSITIONAL(Strings, command, "The command that starts it as an ACP server, after --");
};
BOOST_DESCRIBE_STRUCT(AgentAddArguments, (), (name, command));

ShownAgent agent_add(Request& request, const AgentAddArguments& given) {
  add_agent(given.name, given.command, request.services().database, request.caller());
  return {named_agent(request, given.name)};
}

std::string added_agent_text(const ShownAgent& agent) {
  return fmt::format("Added {}: {}\n", agent.name, printable(join(agent.command, " ")));
}

NamedAgent agent_remove(Request& request, const NamedAgent& given) {
  const AgentProfile profile = named_agent(request, given.name);
  const BuiltinProfile* agent = find_builtin_profile(profile.name);
  if (agent == nullptr) {
    forget_added_agent(profile.name, request.services().database);
  } else if (!uninstall_agent(*agent, request.services().directories)) {
    throw Error(ErrorKind::refused, fmt::format("Banyan did not install {}", profile.name),
                profile.command.empty() ? "" : fmt::format("Remove {} as it was installed.", profile.command.front()));
  }
  return {profile.name};
}

std::string removed_agent_text(const NamedAgent& agent) { return fmt::format("Removed {}.\n", agent.name); }

LoginPlan agent_login_plan(Request& request, const NamedAgent& given) {
  return {login_command(named_agent(request, given.name))};
}

}  // namespace

Operations agent_operations() {
  return {
      {.name = "agent.list",
       .reach = Reach::machine,
       .summary = "List the agents and where each was found",
       .handler = handler_of<agent_list, agent_list_text>},
      {.name = "agent.install",
       .reach = Reach::machine,
       .effect = Effect::records,
       .summary = "Install a built-in agent at its pinned version",
       .handler = handler_of<agent_install, &InstalledAgent::text>},
      {.name = "agent.add",
       .reach = Reach::machine,
       .effect = Effect::records,
       .summary = "Add any other ACP agent",
       .handler = handler_of<agent_add, added_agent_text>},
      {.name = "agent.remove",
       .reach = Reach::machine,
       .effect = Effect::records,
       .summary = "Remove an agent that was added or installed",
       .handler = handler_of<agent_remove, removed_agent_text>},
      {.name = "agent.login_plan",
       .door = Door::internal,
       .summary = "The command with which an agent logs in",
       .handler = handler_of<agent_login_plan>},
  };
}

}  // namespace banyan
