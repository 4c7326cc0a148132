#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/knowledge/task_start.h"
#include "api/request.h"
#include "api/session/rules_view.h"
#include "api/session/session_fork.h"
#include "api/session/session_view.h"
#include "base/text.h"
#include "chat/chat.h"
#include "direction/direction.h"
#include "session/briefing.h"
#include "session/drift.h"
#include "session/sessions.h"
#include "store/database.h"
#include "team/team.h"

namespace banyan {
namespace {

/// Stale or not.
std::shared_ptr<Session> chosen_session(Request& request) {
  const std::string id = request.has("id") ? request.text("id") : request.options().session;
  if (id.empty()) {
    throw Error(ErrorKind::usage, "which session?", "Give its id, alone or with -s; `banyan session list` shows them.");
  }
  return request.services().sessions.open(id, request.caller());
}

Reply new_id_reply(Request& request, const Session& session) {
  request.notice(scope_summary(session.record()));
  return {session.id() + "\n", session_json(session.record())};
}

Reply new_session(Request& request) {
  if (!request.options().session.empty()) {
    throw Error(ErrorKind::usage, "a new session takes no -s", "To start from another, use `banyan session fork`.");
  }
  const auto task = task_for_session(request, *request.session("new"));
  const auto session = request.saved_session("new");
  start_task(request, task, session->id());
  return new_id_reply(request, *session);
}

Reply list_sessions(Request& request) {
  const std::string only = request.options().workspace.empty() ? "" : request.workspace().id;
  std::set<std::string> running;
  for (const auto& session : request.services().sessions.in_memory()) {
    if (session->busy()) running.insert(session->id());
  }
  std::vector<std::vector<std::string>> rows;
  json::array all;
  for (const SessionRecord& record : request.services().sessions.list()) {
    if (!only.empty() && record.workspace_id != only) continue;
    if (!request.options().direction.empty() && request.options().direction != direction_name_of(record)) continue;
    std::string state = running.contains(record.id) ? "running" : "idle";
    if (staleness(record, request.services().database)) state = "stale";
    rows.push_back({record.id, record.kind, state, time_ago(record.created_at),
                    record.workspace_name.empty() ? record.scope.active().path.string() : record.workspace_name});
    if (!record.direction_id.empty()) rows.back().back() += ", direction " + record.direction_name;
    json::object data = session_json(record);
    data["state"] = state;
    add_chat_summary(request.services(), record, data);
    all.push_back(std::move(data));
  }
  if (rows.empty()) request.notice("No sessions yet.");
  return {table(rows), json::object{{"sessions", std::move(all)}}};
}

Reply show_session(Request& request) {
  const auto session = chosen_session(request);
  const SessionRecord& record = session->record();
  std::string text = scope_summary(record);
  text += fmt::format("Created {}{}.\n", time_ago(record.created_at),
                      record.forked_from.empty() ? "" : ", as a fork of " + record.forked_from);
  json::object data = session_json(record);
  add_chat_summary(request.services(), record, data);
  const auto cause = staleness(record, request.services().database);
  // The paths of a stale session may hold something else by now.
  if (!cause) show_rules(*session, request.stop(), text, data);

  const auto differences = workspace_differences(record, request.services().workspaces, request.caller());
  if (!differences.empty()) text += fmt::format("\nThe workspace now differs:\n  {}\n", join(differences, "\n  "));
  data["differences"] = to_array(differences);

  data["stale"] = nullptr;
  if (cause) {
    text += fmt::format("\nThe {}.\n{}\n", cause->what(), cause->hint());
    data["stale"] = json::object{{"cause", cause->what()}, {"remedy", cause->hint()}};
  }
  return {text, std::move(data)};
}

Reply fork_session(Request& request) {
  const auto original = chosen_session(request);
  const auto fork =
      request.services().sessions.draft(plan_fork(request, original->record(), request.options()), request.caller());
  save_fork(request, *original, fork);
  return new_id_reply(request, *fork);
}

Reply stop_session(Request& request) {
  const auto session = chosen_session(request);
  request.services().teams.stop_session(*session);
  session->stop();
  return {fmt::format("Stopped {}.\n", session->id()), json::object{{"id", session->id()}}};
}

Reply delete_session(Request& request) {
  const auto session = chosen_session(request);
  const auto members = request.services().teams.store().members_of(session->id());
  if (const auto working = std::ranges::count(members, MemberState::working, &Member::state); working > 0) {
    request.confirm(fmt::format("Session {} has {} at work. Stop its team and delete it?", session->id(),
                                counted(static_cast<std::size_t>(working), "member")));
  } else if (session->busy()) {
    request.confirm(fmt::format("Session {} is running. Stop and delete it?", session->id()));
  }
  request.services().teams.stop_session(*session);
  request.services().sessions.remove(*session);
  return {fmt::format("Deleted {}.\n", session->id()), json::object{{"id", session->id()}}};
}

}  // namespace

Operations session_operations() {
  const Param id = optional_positional("id", "The session, if not the one of -s");
  return {
      {.name = "session.new",
       .effect = Effect::records,
       .summary = "Freeze a scope for later commands, and print the session's id",
       .params = {task_param(), add_dir_param(), no_sandbox_param()},
       .handler = new_session},
      {.name = "session.list", .summary = "List all sessions, or those of -w and -d", .handler = list_sessions},
      {.name = "session.show",
       .summary = "Show a session's scope and how the workspace now differs",
       .params = {id},
       .handler = show_session},
      {.name = "session.fork",
       .effect = Effect::records,
       .summary = "Continue a session under today's workspace, and print the new id",
       .params = {id, add_dir_param(), no_sandbox_param()},
       .handler = fork_session},
      {.name = "session.stop",
       .effect = Effect::records,
       .summary = "End a session's agent and commands",
       .params = {id},
       .handler = stop_session},
      {.name = "session.delete",
       .effect = Effect::records,
       .summary = "Delete a session and its transcript",
       .params = {id},
       .handler = delete_session},
  };
}

}  // namespace banyan
