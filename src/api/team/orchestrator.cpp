#include "api/team/orchestrator.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/direction/direction_target.h"
#include "api/session/chat_choices.h"
#include "api/session/session_fork.h"
#include "api/turn_guard.h"
#include "base/text.h"
#include "chat/chat.h"
#include "session/drift.h"
#include "session/scope_builder.h"
#include "session/sessions.h"
#include "team/orchestrator_brief.h"
#include "team/team.h"

namespace banyan {
namespace {

std::shared_ptr<Session> draft_orchestrator(Request& request, const Workspace& workspace, const std::string& name) {
  ScopeBuilder builder(request.services().database, request.caller(), request.notifier());
  builder.select(workspace.name, name);
  for (const auto& directory : request.list("add_dir")) builder.add_directory(request.caller().absolute(directory));
  return request.services().sessions.draft(builder.finish("chat", !request.flag("no_sandbox")), request.caller());
}

void require_between_turns(Session& orchestrator, std::string_view name) {
  if (!orchestrator.part<Chat>()->turn_running()) return;
  throw Error(
      ErrorKind::refused, fmt::format("the orchestrator of {} cannot be forked in the middle of a turn", name),
      fmt::format("Follow it with `banyan direction chat {0}`, or end it with `banyan direction stop {0}`.", name));
}

/// How a fork would differ. Some differences are the direction's own, such as a project that it left read-only.
std::vector<std::string> changes_that_a_fork_takes(Request& request, const SessionRecord& record) {
  auto changes = workspace_differences(record, request.services().workspaces, request.caller());
  if (changes.empty()) return changes;
  const Scope forked = plan_fork(request, record, {}).scope;
  const bool same_roots = std::ranges::equal(record.scope.roots, forked.roots, [](const Root& a, const Root& b) {
    return a.name == b.name && a.path == b.path && a.writable == b.writable;
  });
  if (same_roots && forked.primary_index == record.scope.primary_index) changes.clear();
  return changes;
}

bool user_takes_fork(Request& request, Session& orchestrator, const std::string& name) {
  if (request.flag("fork")) return true;
  const SessionRecord& record = orchestrator.record();
  const std::string how = fmt::format("`banyan direction chat {} --fork`", name);
  if (!request.list("add_dir").empty() || (request.flag("no_sandbox") && record.sandboxed)) {
    throw Error(ErrorKind::refused, fmt::format("the scope of {}'s orchestrator is frozen", name),
                "Add --fork to go on in a fork with that scope.");
  }
  const auto stale = staleness(record, request.services().database);
  const auto changes = stale ? std::vector<std::string>{stale->what()} : changes_that_a_fork_takes(request, record);
  if (changes.empty()) return false;
  request.notice(fmt::format("The workspace has changed since the orchestrator began:\n  {}", join(changes, "\n  ")));
  if (!orchestrator.part<Chat>()->turn_running()) {
    if (request.options().yes) return true;
    const std::string question = "Go on in a fork, which keeps the conversation, the ledgers and the members? [y/N] ";
    if (is_yes(request.ask(question))) return true;
  }
  if (stale) {
    throw Error(ErrorKind::refused, "the orchestrator cannot go on in its old scope",
                fmt::format("Undo that change, or run {}.", how));
  }
  request.notice(fmt::format("It keeps its old scope. {} moves it to today's.", how));
  return false;
}

void start_orchestrator(Request& request, const std::shared_ptr<Session>& session, const std::string& goal,
                        Reply& reply) {
  const auto agent = choose_agent(request, *session);
  if (!agent) throw Error(ErrorKind::not_found, "no agent is installed", "`banyan agent install NAME` gets one.");
  const Approval approval = chosen_approval(request, *session);
  for (const auto& warning : launch_warnings(*agent, *session, approval)) request.notice("warning: " + warning);
  appoint_orchestrator(request, session, approval);
  session->part<Chat>()->use_agent(agent->name);
  begin_with_checkpoint(request, *session, [&] {
    request.services().teams.begin_user_turn(session, goal, permission_policy(approval, true));
  });
  request.services().teams.watch_turn(session);
  reply.text += fmt::format("{} is working on the goal, in session {}. Follow it with `banyan direction chat {}`.\n",
                            agent->name, session->id(), session->record().direction_name);
  if (approval != Approval::all) reply.text += "What it needs permission for waits in `banyan inbox`.\n";
  reply.data.as_object()["orchestrator"] =
      json::object{{"session", session->id()}, {"agent", agent->name}, {"approve", name_of(approval)}};
}

Reply print_instructions(Request& request) {
  const OrchestratorInstructions instructions = orchestrator_instructions(request.services().directories);
  request.notice(fmt::format("{} {}",
                             instructions.overridden ? "These are yours, from" : "To use your own, save them as",
                             instructions.file.string()));
  return {instructions.text + '\n', json::object{{"text", instructions.text},
                                                 {"file", instructions.file.string()},
                                                 {"overridden", instructions.overridden}}};
}

}  // namespace

std::shared_ptr<Session> orchestrator_to_open(Request& request) {
  Services& services = request.services();
  const std::string name = request.text("orchestrator");
  if (!request.options().direction.empty() && request.options().direction != name) {
    throw Error(ErrorKind::usage, fmt::format("-d names another direction than {}", name), "Leave it out.");
  }
  const Workspace workspace = request.workspace();
  const TeamKey team{workspace.id, direction_id_named(request, workspace, name)};
  const auto known = services.teams.store().orchestrator(team);
  if (!known && request.flag("continue")) {
    throw Error(ErrorKind::not_found, name + " has no orchestrator yet", "Leave out --continue to start one.");
  }
  if (!known) return draft_orchestrator(request, workspace, name);

  auto session = services.sessions.open(known->session, request.caller());
  if (user_takes_fork(request, *session, name)) {
    require_between_turns(*session, name);
    return services.sessions.draft(plan_fork(request, session->record(), {}), request.caller());
  }
  session->set_caller(request.caller());
  return session;
}

void appoint_orchestrator(Request& request, const std::shared_ptr<Session>& session, Approval approval) {
  Services& services = request.services();
  const SessionRecord& record = session->record();
  static std::mutex one_at_a_time;
  std::unique_lock lock(one_at_a_time);
  const auto known = services.teams.store().orchestrator(team_of(record));
  std::shared_ptr<Session> original;
  if (known && known->session != record.id) {
    if (known->session != record.forked_from) {
      throw Error(ErrorKind::refused, "another client has just started this orchestrator", "Try again to join it.");
    }
    original = services.sessions.open(known->session, request.caller());
    require_between_turns(*original, direction_name_of(record));
    save_fork(request, *original, session);
  }
  services.sessions.save(session);
  services.teams.appoint(*session, approval);
  lock.unlock();
  if (original) original->stop();
}

void require_startable(Request& request) {
  if (!request.has("agent") && !request.has("approve")) return;
  if (!(request.has("goal") || request.has("task")) || request.flag("no_start")) {
    throw Error(ErrorKind::usage, "--agent and --approve are for an orchestrator that starts on a goal",
                "Give --goal or --task without --no-start, or give them to `banyan direction chat` later.");
  }
  if (!request.has("agent")) return;
  const Services& services = request.services();
  const std::string name = request.text("agent");
  if (agent_profile(name, services.database, services.directories, request.caller()).command.empty()) {
    throw Error(ErrorKind::not_found, name + " is not installed",
                fmt::format("Nothing was made. Run `banyan agent install {}` first.", name));
  }
}

void start_on_goal(Request& request, const Workspace& workspace, const Direction& direction, Reply& reply) {
  reply.data.as_object()["orchestrator"] = nullptr;
  if (direction.goal.empty() || request.flag("no_start")) return;
  try {
    start_orchestrator(request, draft_orchestrator(request, workspace, direction.name), direction.goal, reply);
  } catch (const Error& cause) {
    request.notice(
        fmt::format("warning: {0} is open and has its goal, but nobody works on it yet: {1}\nhint: {2}{3}"
                    "`banyan direction chat {0}` then starts its orchestrator.",
                    direction.name, cause.what(), cause.hint(), cause.hint().empty() ? "" : " "));
    reply.data.as_object()["not_started"] = json::object{{"cause", cause.what()}, {"remedy", cause.hint()}};
  }
}

Operation instructions_operation() {
  return {.name = "direction.instructions",
          .summary = "Print the orchestrator's instructions, and where your own can replace them",
          .handler = print_instructions};
}

}  // namespace banyan
