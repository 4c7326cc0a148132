// The steps of a chat, for Banyan's own clients. A client opens one and sets it up.
#include <fmt/format.h>

#include "api/direction/direction_target.h"
#include "api/session/chat_choices.h"
#include "api/session/chat_replies.h"
#include "api/typed.h"
#include "base/error.h"
#include "chat/chat.h"
#include "chat/chat_record.h"
#include "direction/directions.h"
#include "team/orchestrating.h"
#include "team/team.h"
#include "turn/turn_log.h"

namespace banyan {
namespace {

struct ChatOpenArguments : ChatApproval {
  BANYAN_OPTION(std::string, agent, "The agent's name");
  BANYAN_OPTION(bool, continue_, "Resume the latest chat");
  BANYAN_OPTION(std::optional<std::string>, orchestrator, "Open the orchestrator of this direction");
  BANYAN_OPTION(bool, fork, "Replace the orchestrator with a fork");
  BANYAN_OPTION(bool, scope_shown, "The user has just seen the scope");
  AgentOptionArguments options;
  TaskArgument task;
  ScopeArguments scope;
  NoCheckpointsArgument checkpoints;
};
BOOST_DESCRIBE_STRUCT(ChatOpenArguments, (ChatApproval),
                      (agent, continue_, orchestrator, fork, scope_shown, options, task, scope, checkpoints));

std::shared_ptr<Session> orchestrator_to_open(Request& request, const std::string& name,
                                              const ChatOpenArguments& given) {
  if (!request.options().direction.empty() && request.options().direction != name) {
    throw Error(ErrorKind::usage, fmt::format("-d names another direction than {}", name), "Leave it out.");
  }
  const Workspace workspace = request.workspace();
  const TeamKey team{workspace.id, direction_id_named(request, workspace, name)};
  const auto known = request.services().teams.store().orchestrator(team);
  if (!known && given.continue_) {
    throw Error(ErrorKind::not_found, name + " has no orchestrator yet", "Leave out --continue to start one.");
  }
  const ScopeChoice choice{workspace.name, name, given.scope.add_dir, given.scope.no_sandbox};
  const OrchestratorOpening opening{request.services().sessions, request.caller(), request.notifier(), choice};
  const auto agrees = [&](const std::string& question) {
    return request.options().yes || is_yes(request.ask(question));
  };
  return known ? opening.reopen(*known, given.fork, agrees) : opening.draft();
}

std::shared_ptr<Session> session_to_open(Request& request, const ChatOpenArguments& given) {
  if (given.orchestrator) return orchestrator_to_open(request, *given.orchestrator, given);
  if (!given.continue_) return request.session(SessionKind::chat);
  if (!request.options().session.empty()) throw Error(ErrorKind::usage, "give --continue or --session, not both");
  if (!given.scope.add_dir.empty() || given.scope.no_sandbox) {
    throw Error(ErrorKind::usage,
                "--continue keeps a session's scope and sandbox, so it takes no --add-dir or --no-sandbox",
                "For one more root, use /add-dir in the chat, or `banyan session fork --add-dir DIR`.");
  }
  const auto id = latest_chat(request.services(), request.session(SessionKind::chat)->record());
  if (!id) throw Error(ErrorKind::not_found, "there is no chat to continue here", "Leave out --continue to start one.");
  auto session = request.services().sessions.open(*id, request.caller());
  session->require_fresh();
  session->set_caller(request.caller());
  return session;
}

OpenedChat open_chat(Request& request, const ChatOpenArguments& given) {
  return open_chat_in(request, session_to_open(request, given),
                      {given.approve, given.orchestrator.has_value(), given.scope_shown});
}

AgentControls chat_controls(Request& request, const ChatApproval& given) {
  const auto session = request.session();
  return session->part<Chat>()->controls(chosen_approval(*session, given.approve), request.stop());
}

/// Empty if there is none. Opening the chat says what is wrong with a name in the settings.
std::string default_agent_name(Request& request, const SessionScope& session) try {
  const auto agent = choose_agent(request, session);
  return agent ? agent->name : "";
} catch (const Error&) {
  return {};
}

ChatState chat_state(Request& request) {
  const auto named = request.named_session();
  const auto session = named ? named : request.session(SessionKind::chat);
  const std::string& direction = session->record().direction_id;
  const auto chat = session->existing_part<Chat>();
  const auto agent = chat ? chat->running_agent() : std::nullopt;
  Database& database = request.services().database;
  const ChatDetails details(database, session->id());
  ChatState state{queue_of(*session), default_agent_name(request, *session),
                  details.title(),    chosen_approval(*session),
                  details.approval(), details.options()};
  state.usage = stored_usage(database, session->record());
  state.usage.turn = Transcript(database, session->id()).last_of(EventType::turn_end).usage.value_or(TokenUsage());
  if (agent) state.controls = RunningControls{agent->controls, agent->approval};
  if (agent && agent->usage.context_size > 0) {
    state.usage.context_used = agent->usage.context_used;
    state.usage.context_size = agent->usage.context_size;
  }
  state.can_steer = agent && agent->can_steer;
  state.member = request.services().teams.store().member(session->id()).has_value();
  state.direction_removed = !direction.empty() && !Directions(database).with_id(direction);
  state.checkpoints = session->host().turns.checkpoints_enabled(session->id());
  return state;
}

struct ChatSelectArguments : ChatApproval {
  BANYAN_REQUIRED(std::string, kind, "mode, model, effort, or the id of an option");
  BANYAN_REQUIRED(std::string, id, "The choice");
};
BOOST_DESCRIBE_STRUCT(ChatSelectArguments, (ChatApproval), (kind, id));

TextOnly select_in_chat(Request& request, const ChatSelectArguments& given) {
  const auto session = request.session();
  session->part<Chat>()->select(given.kind, given.id, chosen_approval(*session, given.approve), request.stop());
  return {};
}

TextOnly set_chat_approval(Request& request, const ChatApproval& given) {
  const auto session = request.required_session();
  ChatDetails(request.services().database, session->id()).set_approval(chosen_approval(*session, given.approve));
  return {};
}

}  // namespace

Operations chat_operations() {
  return {
      {.name = "chat.open",
       .door = Door::internal,
       .effect = Effect::records,
       .summary = "Create or resume a chat, and keep its agent alive while this client is connected",
       .handler = handler_of<open_chat>},
      {.name = "chat.controls",
       .door = Door::internal,
       .effect = Effect::executes,
       .summary = "Start the agent if need be, and list its options and commands",
       .handler = handler_of<chat_controls>},
      {.name = "chat.state",
       .door = Door::internal,
       .summary = "Say how the next turn would run, and list the controls of an agent that runs already",
       .handler = handler_of<chat_state>},
      {.name = "chat.select",
       .door = Door::internal,
       .effect = Effect::executes,
       .summary = "Set one of the agent's options, and keep that with the session",
       .handler = handler_of<select_in_chat>},
      {.name = "chat.approve",
       .door = Door::internal,
       .effect = Effect::records,
       .summary = "Choose what the agent may do without asking, for the follow-ups and for every page",
       .handler = handler_of<set_chat_approval>},
  };
}

}  // namespace banyan
