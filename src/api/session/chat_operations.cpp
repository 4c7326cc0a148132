// The steps of a chat, for Banyan's own clients. A client opens one and sends prompts.
#include <fmt/format.h>

#include "api/direction/direction_target.h"
#include "api/session/chat_choices.h"
#include "api/session/chat_replies.h"
#include "api/turn_guard.h"
#include "api/typed.h"
#include "base/error.h"
#include "chat/chat.h"
#include "chat/chat_record.h"
#include "direction/directions.h"
#include "team/orchestrating.h"
#include "team/orchestrator_brief.h"
#include "team/team.h"
#include "turn/turn_log.h"

namespace banyan {
namespace {

struct ChatApproval {
  BANYAN_OPTION(std::optional<Approval>, approve, "What the agent may do without asking");
};
BOOST_DESCRIBE_STRUCT(ChatApproval, (), (approve));

struct ChatOpenArguments : ChatApproval {
  BANYAN_OPTION(std::string, agent, "The agent's name");
  BANYAN_OPTION(bool, continue_, "Resume the latest chat");
  BANYAN_OPTION(std::optional<std::string>, orchestrator, "Open the orchestrator of this direction");
  BANYAN_OPTION(bool, fork, "Replace the orchestrator with a fork");
  BANYAN_OPTION(bool, scope_shown, "The user has just seen the scope");
  TaskArgument task;
  ScopeArguments scope;
  NoCheckpointsArgument checkpoints;
};
BOOST_DESCRIBE_STRUCT(ChatOpenArguments, (ChatApproval),
                      (agent, continue_, orchestrator, fork, scope_shown, task, scope, checkpoints));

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

struct RunningControls : AgentControls {
  Approval approve = Approval::ask;
};
BOOST_DESCRIBE_STRUCT(RunningControls, (AgentControls), (approve));

struct ChatState {
  std::string agent;
  Approval approve = Approval::ask;
  std::optional<RunningControls> controls;  // of the agent's process, if it runs
  bool member = false;
  bool direction_removed = false;
  bool checkpoints = false;
};
BOOST_DESCRIBE_STRUCT(ChatState, (), (agent, approve, controls, member, direction_removed, checkpoints));

ChatState chat_state(Request& request) {
  const auto named = request.named_session();
  const auto session = named ? named : request.session(SessionKind::chat);
  const std::string& direction = session->record().direction_id;
  const auto chat = session->existing_part<Chat>();
  const auto agent = chat ? chat->running_agent() : std::nullopt;
  return {.agent = default_agent_name(request, *session),
          .approve = chosen_approval(*session),
          .controls = agent ? std::optional(RunningControls{agent->controls, agent->approval}) : std::nullopt,
          .member = request.services().teams.store().member(session->id()).has_value(),
          .direction_removed = !direction.empty() && !Directions(request.services().database).with_id(direction),
          .checkpoints = session->host().turns.checkpoints_enabled(session->id())};
}

struct ChatSelectArguments : ChatApproval {
  BANYAN_REQUIRED(SelectorKind, kind, "What to choose");
  BANYAN_REQUIRED(std::string, id, "The choice");
};
BOOST_DESCRIBE_STRUCT(ChatSelectArguments, (ChatApproval), (kind, id));

TextOnly select_in_chat(Request& request, const ChatSelectArguments& given) {
  const auto session = request.session();
  session->part<Chat>()->select(given.kind, given.id, chosen_approval(*session, given.approve), request.stop());
  return {};
}

struct ChatPromptArguments : ChatApproval {
  BANYAN_REQUIRED(std::string, text, "The prompt");
  BANYAN_OPTION(bool, attended, "Let permission requests wait for an answer");
};
BOOST_DESCRIBE_STRUCT(ChatPromptArguments, (ChatApproval), (text, attended));

TextOnly prompt_chat(Request& request, const ChatPromptArguments& given) {
  const auto session = request.session();
  Teams& teams = request.services().teams;
  const PermissionPolicy policy = permission_policy(chosen_approval(*session, given.approve), given.attended);
  request.client().hold(session);  // anew, in case the daemon was restarted since the chat was opened
  begin_with_checkpoint(request, *session, [&] {
    if (teams.store().is_orchestrator(session->record())) {
      teams.begin_user_turn(session, given.text, policy);
    } else {
      const bool member = teams.store().member(session->id()).has_value();
      session->part<Chat>()->begin_turn(given.text, policy, member ? team_framing() : PromptFraming());
    }
  });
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
       .summary = "Start the agent if need be, and list its modes, models and commands",
       .handler = handler_of<chat_controls>},
      {.name = "chat.state",
       .door = Door::internal,
       .summary = "Say how the next turn would run, and list the controls of an agent that runs already",
       .handler = handler_of<chat_state>},
      {.name = "chat.select",
       .door = Door::internal,
       .effect = Effect::executes,
       .summary = "Choose the agent's mode or model",
       .handler = handler_of<select_in_chat>},
      {.name = "chat.prompt",
       .door = Door::internal,
       .effect = Effect::executes,
       .summary = "Begin a turn, which goes on without this client",
       .handler = handler_of<prompt_chat>},
  };
}

}  // namespace banyan
