#include "api/session/chat_choices.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/mapped.h"
#include "chat/agent_reach.h"
#include "chat/chat_record.h"
#include "chat/transcript.h"
#include "session/sessions.h"
#include "team/team_store.h"

namespace banyan {
namespace {

/// Each operation declares it with help of its own.
struct AskedAgent {
  std::string agent;
};
BOOST_DESCRIBE_STRUCT(AskedAgent, (), (agent));

}  // namespace

std::optional<AgentProfile> choose_agent(Request& request, const SessionScope& session) {
  return choose_agent(request.arguments<AskedAgent>().agent, session, request.caller());
}

std::optional<AgentProfile> choose_agent(const std::string& asked, const SessionScope& session, const Caller& caller) {
  const SessionHost& host = session.host();
  for (const std::string& name : {asked, load_chat_record(host.database, session.id()).agent,
                                  load_chat_record(host.database, session.record().forked_from).agent,
                                  session.settings().text("agent").value_or("")}) {
    if (!name.empty()) return agent_profile(name, host.database, host.directories, caller);
  }
  auto profiles = agent_profiles(host.database, host.directories, caller);
  std::erase_if(profiles, [](const AgentProfile& profile) { return profile.command.empty(); });
  if (profiles.empty()) return std::nullopt;
  // Someone who added an agent means to use it, while a built-in one may merely be on PATH.
  auto chosen = std::ranges::find(profiles, latest_agent(host.database), &AgentProfile::name);
  if (chosen == profiles.end()) chosen = std::ranges::find(profiles, false, &AgentProfile::built_in);
  return chosen != profiles.end() ? *chosen : profiles.front();
}

std::vector<SessionRecord> chats_like(const Services& services, const SessionRecord& like) {
  Database& database = services.database;
  const bool has_workspace = !like.workspace_id.empty() || !like.workspace_file.empty();
  std::multimap<Timestamp, SessionRecord, std::greater<>> by_use;
  for (const std::string& id : services.sessions.ids({.workspace_id = like.workspace_id})) {
    const Timestamp prompted_at = Transcript(database, id).last_prompted_at();
    const auto record = prompted_at > 0 ? stored_session(database, id) : std::nullopt;
    if (!record) continue;
    const bool same_place = record->workspace_file == like.workspace_file &&
                            record->direction_id == like.direction_id &&
                            (has_workspace || record->scope.primary().path == like.scope.primary().path);
    if (!same_place || record->narrowed || record->kind == SessionKind::mediator || TeamStore(database).member(id))
      continue;
    if (record->kind == SessionKind::run && load_chat_record(database, id).agent.empty()) continue;
    // A fork starts with its parent's prompts, and counts as used when it is made.
    by_use.emplace(std::max(prompted_at, record->created_at), *record);
  }
  return mapped(by_use, [](const auto& entry) { return entry.second; });
}

std::optional<std::string> latest_chat(const Services& services, const SessionRecord& like) {
  const auto chats = chats_like(services, like);
  return chats.empty() ? std::nullopt : std::optional(chats.front().id);
}

Approval chosen_approval(const SessionScope& session, std::optional<Approval> asked, bool to_orchestrate) {
  if (asked) return *asked;
  const SessionRecord& record = session.record();
  const auto orchestrator = TeamStore(session.host().database).orchestrator(team_of(record));
  const bool leads = orchestrator && (orchestrator->session == record.id ||
                                      (orchestrator->session == record.forked_from && to_orchestrate));
  if (leads) return orchestrator->approval;
  const std::string name = session.settings().text("approve").value_or("ask");
  if (const auto approval = enum_named<Approval>(name)) return *approval;
  throw Error(ErrorKind::failed, fmt::format("the setting approve is \"{}\"", name), "Use ask, edits or all.");
}

std::vector<std::string> launch_warnings(const AgentProfile& agent, const SessionScope& session, Approval approval) {
  auto warnings = plan_chat_launch(agent, session, approval).warnings;
  std::ranges::move(sandbox_warnings(session.for_agent().sandbox_policy()), std::back_inserter(warnings));
  return warnings;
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
