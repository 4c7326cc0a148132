#include <fmt/format.h>

#include "agent/install.h"
#include "agent/profile.h"
#include "api/areas.h"
#include "api/common_params.h"
#include "api/request.h"
#include "base/error.h"
#include "base/text.h"

namespace banyan {
namespace {

AgentProfile named_agent(Request& request) {
  const Services& services = request.services();
  return agent_profile(request.text("name"), services.database, services.directories, request.caller());
}

std::string agent_source(const AgentProfile& profile) {
  if (!profile.built_in) return "added";
  if (profile.command.empty()) return "not installed";
  return profile.pinned ? "installed" : "on PATH";
}

json::value agent_json(const AgentProfile& profile) {
  return {{"name", profile.name},
          {"built_in", profile.built_in},
          {"available", !profile.command.empty()},
          {"source", agent_source(profile)},
          {"command", to_array(profile.command)}};
}

Reply agent_list(Request& request) {
  const Services& services = request.services();
  std::vector<std::vector<std::string>> rows;
  json::array data;
  for (const AgentProfile& profile : agent_profiles(services.database, services.directories, request.caller())) {
    rows.push_back({profile.name, agent_source(profile), printable(join(profile.command, " "))});
    data.push_back(agent_json(profile));
  }
  return {table(rows), json::object{{"agents", data}}};
}

Reply agent_install(Request& request) {
  const AgentProfile profile = named_agent(request);
  const BuiltinProfile* agent = find_builtin_profile(profile.name);
  if (agent == nullptr) {
    throw Error(ErrorKind::refused, profile.name + " is not a built-in agent", "Install it by its own means.");
  }
  if (profile.pinned)
    return {fmt::format("{} {} is installed already.\n", agent->name, agent->version), agent_json(profile)};

  request.notice(fmt::format("Installing {}@{} with npm...", agent->package, agent->version));
  install_agent(*agent, request.services().directories, request.caller(), request.stop());
  return {fmt::format("Installed {0} {1}. If you are not logged in yet, run `banyan agent login {0}`.\n", agent->name,
                      agent->version),
          agent_json(named_agent(request))};
}

Reply agent_add(Request& request) {
  add_agent(request.text("name"), request.list("command"), request.services().database, request.caller());
  const AgentProfile profile = named_agent(request);
  return {fmt::format("Added {}: {}\n", profile.name, printable(join(profile.command, " "))), agent_json(profile)};
}

Reply agent_remove(Request& request) {
  const AgentProfile profile = named_agent(request);
  const BuiltinProfile* agent = find_builtin_profile(profile.name);
  if (agent == nullptr) {
    forget_added_agent(profile.name, request.services().database);
  } else if (!uninstall_agent(*agent, request.services().directories)) {
    throw Error(ErrorKind::refused, fmt::format("Banyan did not install {}", profile.name),
                profile.command.empty() ? "" : fmt::format("Remove {} as it was installed.", profile.command.front()));
  }
  return {fmt::format("Removed {}.\n", profile.name), json::object{{"name", profile.name}}};
}

Reply agent_login_plan(Request& request) {
  return {.data = json::object{{"command", to_array(login_command(named_agent(request)))}}};
}

}  // namespace

Operations agent_operations() {
  const Param name = existing_agent_param();
  const Param command{.name = "command",
                      .help = "The command that starts it as an ACP server, after --",
                      .type = ParamType::list,
                      .required = true,
                      .positional = true};
  return {
      {.name = "agent.list", .summary = "List the agents and where each was found", .handler = agent_list},
      {.name = "agent.install",
       .effect = Effect::records,
       .summary = "Install a built-in agent at its pinned version",
       .params = {name},
       .handler = agent_install},
      {.name = "agent.add",
       .effect = Effect::records,
       .summary = "Add any other ACP agent",
       .params = {positional("name", "The agent"), command},
       .handler = agent_add},
      {.name = "agent.remove",
       .effect = Effect::records,
       .summary = "Remove an agent that was added or installed",
       .params = {name},
       .handler = agent_remove},
      {.name = "agent.login_plan",
       .door = Door::internal,
       .summary = "The command with which an agent logs in",
       .params = {name},
       .handler = agent_login_plan},
  };
}

}  // namespace banyan
