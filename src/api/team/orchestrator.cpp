#include "api/team/orchestrator.h"

#include <fmt/format.h>

#include "api/session/chat_choices.h"
#include "api/turn_guard.h"
#include "api/typed.h"
#include "chat/chat.h"
#include "team/orchestrator_brief.h"
#include "team/team.h"

namespace banyan {

BOOST_DESCRIBE_STRUCT(OrchestratorInstructions, (), (text, file, overridden));

namespace {

/// Those that matter here, of the arguments that `direction.new` declares.
struct GoalStartArguments {
  std::optional<std::string> goal;
  std::optional<std::string> task;
  std::optional<std::string> agent;
  std::optional<Approval> approve;
  bool no_start = false;
  bool no_sandbox = false;
};
BOOST_DESCRIBE_STRUCT(GoalStartArguments, (), (goal, task, agent, approve, no_start, no_sandbox));

OrchestratorInstructions read_instructions(Request& request) {
  OrchestratorInstructions instructions = orchestrator_instructions(request.services().directories);
  request.notice(fmt::format("{} {}",
                             instructions.overridden ? "These are yours, from" : "To use your own, save them as",
                             instructions.file.string()));
  return instructions;
}

std::string orchestrator_instructions_text(const OrchestratorInstructions& instructions) {
  return instructions.text + '\n';
}

}  // namespace

StartedOrchestrator start_orchestrator(Teams& teams, const OrchestratorOpening& opening,
                                       const OrchestratorOrder& order) {
  const auto session = opening.draft();
  const auto agent = choose_agent(order.agent, *session, opening.caller);
  if (!agent) throw Error(ErrorKind::not_found, "no agent is installed", "`banyan agent install NAME` gets one.");
  const Approval approval = chosen_approval(*session, order.approve);
  for (const auto& warning : launch_warnings(*agent, *session, approval)) opening.notify("warning: " + warning);
  teams.appoint(session, approval);
  session->part<Chat>()->use_agent(agent->name);
  order.begin_turn(*session, [&] { teams.begin_user_turn(session, order.goal, permission_policy(approval, true)); });
  teams.watch_turn(session);
  return {session->id(), agent->name, approval, session->record().direction_name};
}

void require_startable(Request& request) {
  const auto given = request.arguments<GoalStartArguments>();
  if (!given.agent && !given.approve) return;
  if (!(given.goal || given.task) || given.no_start) {
    throw Error(ErrorKind::usage, "--agent and --approve are for an orchestrator that starts on a goal",
                "Give --goal or --task without --no-start, or give them to `banyan direction start` later.");
  }
  if (!given.agent) return;
  const Services& services = request.services();
  const std::string& name = *given.agent;
  if (agent_profile(name, services.database, services.directories, request.caller()).command.empty()) {
    throw Error(ErrorKind::not_found, name + " is not installed",
                fmt::format("Nothing was made. Run `banyan agent install {}` first.", name));
  }
}

StartedOrchestrator start_on_recorded_goal(Request& request, const Workspace& workspace, const Direction& direction) {
  const auto given = request.arguments<GoalStartArguments>();
  const ScopeChoice choice{.workspace = workspace.name, .direction = direction.name, .no_sandbox = given.no_sandbox};
  const OrchestratorOpening opening{request.services().sessions, request.caller(), request.notifier(), choice};
  const OrchestratorOrder order{direction.goal, given.agent.value_or(""), given.approve,
                                std::bind_front(begin_with_checkpoint, std::ref(request))};
  return start_orchestrator(request.services().teams, opening, order);
}

GoalStart start_on_goal(Request& request, const Workspace& workspace, const Direction& direction) {
  if (direction.goal.empty() || request.arguments<GoalStartArguments>().no_start) return {};
  try {
    return {start_on_recorded_goal(request, workspace, direction)};
  } catch (const Error& cause) {
    request.notice(
        fmt::format("warning: {0} is open and has its goal, but nobody works on it yet: {1}\nhint: {2}{3}"
                    "`banyan direction start {0}` then starts its orchestrator.",
                    direction.name, cause.what(), cause.hint(), cause.hint().empty() ? "" : " "));
    return {.not_started = CauseAndRemedy{cause.what(), cause.hint()}};
  }
}

std::string goal_start_text(const GoalStart& start) {
  const auto& started = start.orchestrator;
  if (!started) return {};
  return fmt::format(
      "{} is working on the goal, in session {}. Follow it with `banyan direction chat {}`.\n{}", started->agent,
      started->session, started->direction,
      started->approve == Approval::all ? "" : "What it needs permission for waits in `banyan inbox`.\n");
}

Operation instructions_operation() {
  return {.name = "direction.instructions",
          .summary = "Print the orchestrator's instructions, and where your own can replace them",
          .handler = handler_of<read_instructions, orchestrator_instructions_text>};
}

}  // namespace banyan
