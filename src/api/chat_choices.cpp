#include "api/chat_choices.h"

#include <algorithm>

#include "session/chat_record.h"
#include "session/session.h"

namespace banyan {

std::optional<AgentProfile> choose_agent(Request& request, const Session& session) {
  const Services& services = request.services();
  for (const std::string& name : {request.text("agent"), load_chat_record(services.database, session.id()).agent,
                                  session.settings().text("agent").value_or("")}) {
    if (!name.empty()) return agent_profile(name, services.database, services.directories, request.caller());
  }
  auto profiles = agent_profiles(services.database, services.directories, request.caller());
  std::erase_if(profiles, [](const AgentProfile& profile) { return profile.command.empty(); });
  if (profiles.empty()) return std::nullopt;
  // Someone who added an agent means to use it, while a built-in one may merely be on PATH.
  auto chosen = std::ranges::find(profiles, latest_agent(services.database), &AgentProfile::name);
  if (chosen == profiles.end()) chosen = std::ranges::find(profiles, false, &AgentProfile::built_in);
  return chosen != profiles.end() ? *chosen : profiles.front();
}

PermissionPolicy permission_policy(Approval approval, bool attended) {
  PermissionPolicy policy{approval, attended};
  for (const Operation& operation : all_operations()) {
    if (operation.door == Door::tool && operation.effect != Effect::executes)
      policy.file_tools.emplace_back(operation.name);
  }
  return policy;
}

}  // namespace banyan
