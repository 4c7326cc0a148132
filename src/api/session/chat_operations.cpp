// The steps of a chat, for Banyan's own clients. A client opens one, sends prompts and polls for events.
#include <fmt/format.h>

#include <algorithm>

#include "agent/install.h"
#include "api/areas.h"
#include "api/common_params.h"
#include "api/knowledge/task_start.h"
#include "api/request.h"
#include "api/session/chat_choices.h"
#include "api/team/orchestrator.h"
#include "api/turn_guard.h"
#include "base/error.h"
#include "base/text.h"
#include "chat/chat.h"
#include "chat/chat_record.h"
#include "direction/directions.h"
#include "session/briefing.h"
#include "session/sessions.h"
#include "team/team.h"
#include "turn/turn_log.h"

namespace banyan {
namespace {

constexpr int recalled_turns = 3;
constexpr std::int64_t longest_poll_ms = 60'000;

std::shared_ptr<Session> session_to_open(Request& request) {
  if (request.has("orchestrator")) return orchestrator_to_open(request);
  if (!request.flag("continue")) return request.session("chat");
  if (!request.options().session.empty()) throw Error(ErrorKind::usage, "give --continue or --session, not both");
  if (!request.list("add_dir").empty() || request.flag("no_sandbox")) {
    throw Error(ErrorKind::usage,
                "--continue keeps a session's scope and sandbox, so it takes no --add-dir or --no-sandbox",
                "For one more root, use /add-dir in the chat, or `banyan session fork --add-dir DIR`.");
  }
  const auto id = latest_chat(request.services().database, request.session("chat")->record());
  if (!id) throw Error(ErrorKind::not_found, "there is no chat to continue here", "Leave out --continue to start one.");
  auto session = request.services().sessions.open(*id, request.caller());
  session->require_fresh();
  session->set_caller(request.caller());
  return session;
}

AgentProfile offer_install(Request& request) {
  const Services& services = request.services();
  std::vector<std::string> names;
  for (const BuiltinProfile& agent : builtin_profiles()) names.push_back(agent.name);
  const std::string question = fmt::format(
      "No agent is installed. Banyan can fetch one with npm: {}.\nInstall which? (Enter for none) ", join(names, ", "));
  const BuiltinProfile* agent = find_builtin_profile(request.ask(question));
  if (agent == nullptr) {
    throw Error(ErrorKind::not_found, "no agent is installed",
                fmt::format("Run `banyan agent install NAME` with one of {}, or `banyan agent add NAME -- COMMAND...`.",
                            join(names, ", ")));
  }
  request.notice(fmt::format("Installing {}. This can take a few minutes.", agent->name));
  install_agent(*agent, services.directories, request.caller(), request.stop());
  return agent_profile(agent->name, services.database, services.directories, request.caller());
}

Reply open_chat(Request& request) {
  const auto session = session_to_open(request);
  const auto task = task_for_session(request, *session);
  const Approval approval = chosen_approval(request, *session);
  const auto installed = choose_agent(request, *session);
  const AgentProfile agent = installed ? *installed : offer_install(request);
  const auto warnings = launch_warnings(agent, *session, approval);

  const bool orchestrates =
      request.has("orchestrator") || request.services().teams.store().is_orchestrator(session->record());
  if (orchestrates) appoint_orchestrator(request, session, approval);
  request.services().sessions.save(session);
  start_task(request, task, session->id());
  apply_no_checkpoints(request, *session);
  request.client().hold(session);
  const auto chat = session->part<Chat>();
  // An orchestrator can be in a turn at any time. The client joins that, and leaves the agent alone.
  const bool joins = orchestrates && load_chat_record(request.services().database, session->id()).agent == agent.name;
  try {
    chat->use_agent(agent.name);
  } catch (const Error&) {
    if (!joins || !chat->turn_running()) throw;
  }
  if (!request.flag("scope_shown")) request.notice(scope_summary(session->record()));
  for (const auto& warning : warnings) request.notice("warning: " + warning);
  const Transcript& transcript = chat->transcript();
  return {.data = {{"session", session->id()},
                   {"agent", agent.name},
                   {"approve", name_of(approval)},
                   {"orchestrates", orchestrates ? direction_name_of(session->record()) : ""},
                   {"running", chat->turn_running()},
                   {"warnings", to_array(warnings)},
                   {"last_seq", transcript.last_seq()},
                   {"recent_seq",
                    transcript.prompt_seq(recalled_turns + 1) > 0 ? transcript.prompt_seq(recalled_turns) - 1 : 0}}};
}

json::array choices_json(const std::vector<Choice>& choices) {
  json::array list;
  for (const auto& choice : choices)
    list.push_back(json::object{{"id", choice.id}, {"description", choice.description}});
  return list;
}

json::object controls_json(AgentControls controls) {
  json::object data{{"commands", choices_json(controls.commands)}};
  for (const SelectorKind kind : selector_kinds) {
    const Selector& selector = controls.selector(kind);
    data[name_of(kind)] = json::object{{"current", selector.current}, {"choices", choices_json(selector.choices)}};
  }
  return data;
}

Reply chat_controls(Request& request) {
  const auto session = request.session();
  return {.data = controls_json(session->part<Chat>()->controls(chosen_approval(request, *session), request.stop()))};
}

/// Empty if there is none. Opening the chat says what is wrong with a name in the settings.
std::string default_agent_name(Request& request, const Session& session) try {
  const auto agent = choose_agent(request, session);
  return agent ? agent->name : "";
} catch (const Error&) {
  return {};
}

Reply chat_state(Request& request) {
  const auto named = request.named_session();
  const auto session = named ? named : request.session("chat");
  const std::string& direction = session->record().direction_id;
  const auto chat = session->existing_part<Chat>();
  json::value running;
  if (const auto agent = chat ? chat->running_agent() : std::nullopt) {
    running = controls_json(agent->controls);
    running.as_object()["approve"] = name_of(agent->approval);
  }
  return {
      .data = {{"agent", default_agent_name(request, *session)},
               {"approve", name_of(chosen_approval(request, *session))},
               {"controls", std::move(running)},
               {"member", request.services().teams.store().member(session->id()).has_value()},
               {"direction_removed", !direction.empty() && !Directions(request.services().database).with_id(direction)},
               {"checkpoints", session->host().turns.checkpoints_enabled(session->id())}}};
}

Reply select_in_chat(Request& request) {
  const auto session = request.session();
  const SelectorKind kind = request.text("kind") == "mode" ? SelectorKind::mode : SelectorKind::model;
  session->part<Chat>()->select(kind, request.text("id"), chosen_approval(request, *session), request.stop());
  return {};
}

Reply prompt_chat(Request& request) {
  const auto session = request.session();
  const PermissionPolicy policy = permission_policy(chosen_approval(request, *session), request.flag("attended"));
  request.client().hold(session);  // anew, in case the daemon was restarted since the chat was opened
  begin_with_checkpoint(request, *session,
                        [&] { request.services().teams.begin_user_turn(session, request.text("text"), policy); });
  return {};
}

// These do not require a fresh scope: a stale session can still be read and brought to a halt.
Reply chat_events(Request& request) {
  const auto session = request.required_session();
  const auto chat = session->part<Chat>();
  const std::int64_t after = request.number("after", 0);
  const std::chrono::milliseconds wait(std::min(request.number("wait_ms", 0), longest_poll_ms));
  if (chat->turn_running()) chat->transcript().wait_after(after, wait, request.stop());
  // Read before the events, so that a client never takes a turn for over while some of its events are unsent.
  const bool running = chat->turn_running();
  json::array events;
  for (const Event& event : chat->transcript().page_after(after)) events.push_back(to_json(event));
  const bool more = !events.empty() && integer_at(events.back(), "seq") < chat->transcript().last_seq();
  return {.data = {{"session", session->id()}, {"events", std::move(events)}, {"running", running}, {"more", more}}};
}

Reply find_earlier_turns(Request& request) {
  const Transcript transcript(request.services().database, request.required_session()->id());
  const std::int64_t start = transcript.prompt_seq(request.number("turns", 1), request.number("before", INT64_MAX));
  return {.data = {{"after", transcript.prompt_seq(1, start) > 0 ? start - 1 : 0}}};
}

Reply await_chat_event(Request& request) {
  const auto session = request.required_session();
  const std::int64_t after = request.number("after", 0);
  while (!request.stop().stop_requested()) {
    const auto chat = session->part<Chat>();  // anew, since stopping the session replaces it
    if (chat->transcript().last_seq() > after) return {};
    chat->transcript().wait_after(after, std::chrono::seconds(1), request.stop());
  }
  throw Error(ErrorKind::cancelled, "cancelled");
}

Reply cancel_chat_turn(Request& request) {
  request.required_session()->part<Chat>()->cancel_turn();
  return {};
}

Reply release_chat_agent(Request& request) {
  request.required_session()->part<Chat>()->release_agent();
  return {};
}

}  // namespace

Operations chat_operations() {
  const Param approve = approve_param();
  return {
      {.name = "chat.open",
       .door = Door::internal,
       .effect = Effect::records,
       .summary = "Create or resume a chat, and keep its agent alive while this client is connected",
       .params = {approve,
                  {.name = "agent", .help = "The agent's name"},
                  {.name = "continue", .help = "Resume the latest chat", .type = ParamType::flag},
                  {.name = "orchestrator", .help = "Open the orchestrator of this direction"},
                  {.name = "fork", .help = "Replace the orchestrator with a fork", .type = ParamType::flag},
                  {.name = "scope_shown", .help = "The user has just seen the scope", .type = ParamType::flag},
                  task_param(),
                  add_dir_param(),
                  no_sandbox_param(),
                  no_checkpoints_param()},
       .handler = open_chat},
      {.name = "chat.controls",
       .door = Door::internal,
       .effect = Effect::executes,
       .summary = "Start the agent if need be, and list its modes, models and commands",
       .params = {approve},
       .handler = chat_controls},
      {.name = "chat.state",
       .door = Door::internal,
       .summary = "Say how the next turn would run, and list the controls of an agent that runs already",
       .handler = chat_state},
      {.name = "chat.select",
       .door = Door::internal,
       .effect = Effect::executes,
       .summary = "Choose the agent's mode or model",
       .params = {approve,
                  {.name = "kind", .help = "What to choose", .required = true, .choices = {"mode", "model"}},
                  {.name = "id", .help = "The choice", .required = true}},
       .handler = select_in_chat},
      {.name = "chat.prompt",
       .door = Door::internal,
       .effect = Effect::executes,
       .summary = "Begin a turn, which goes on without this client",
       .params = {approve,
                  {.name = "text", .help = "The prompt", .required = true},
                  {.name = "attended", .help = "Let permission requests wait for an answer", .type = ParamType::flag}},
       .handler = prompt_chat},
      {.name = "chat.events",
       .door = Door::internal,
       .summary = "Read the transcript from a sequence number on",
       .params = {{.name = "after", .help = "The last sequence number seen", .type = ParamType::number},
                  {.name = "wait_ms",
                   .help = "How long to wait for a running turn's next event",
                   .type = ParamType::number}},
       .handler = chat_events},
      {.name = "chat.earlier",
       .door = Door::internal,
       .summary = "Give the sequence number after which the last turns begin, or 0 if they are all",
       .params = {{.name = "turns", .help = "How many", .type = ParamType::number, .minimum = 1},
                  {"before", "Count back from this sequence number", ParamType::number}},
       .handler = find_earlier_turns},
      {.name = "chat.await",
       .door = Door::internal,
       .summary = "Wait for the next event, of a turn that has not begun too",
       .params = {{.name = "after", .help = "The last sequence number seen", .type = ParamType::number}},
       .handler = await_chat_event},
      {.name = "chat.cancel",
       .door = Door::internal,
       .effect = Effect::records,
       .summary = "Cancel the running turn",
       .handler = cancel_chat_turn},
      {.name = "chat.release",
       .door = Door::internal,
       .effect = Effect::records,
       .summary = "End the agent's process, unless a turn runs",
       .handler = release_chat_agent},
  };
}

}  // namespace banyan
