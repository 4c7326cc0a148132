// Stopping a direction's team, and letting it go on.
#include <fmt/format.h>

#include "api/direction/direction_target.h"
#include "api/team/orchestrator.h"
#include "api/typed.h"
#include "base/error.h"
#include "base/shell.h"
#include "base/text.h"
#include "session/sessions.h"
#include "team/ledger_edits.h"
#include "team/team.h"
#include "turn/turn_log.h"
#include "workspace/workspace.h"

namespace banyan {
namespace {

struct NamedTeam {
  BANYAN_POSITIONAL(std::string, name, "The direction, or mainline", .names = "direction");
};
BOOST_DESCRIBE_STRUCT(NamedTeam, (), (name));

TeamKey team_named(Request& request, const std::string& name) {
  const Workspace workspace = request.workspace();
  return {workspace.id, direction_id_named(request, workspace, name)};
}

struct StoppedTeam {
  std::string name;
  Strings members;
  Strings sessions;  // the others that were busy
};
BOOST_DESCRIBE_STRUCT(StoppedTeam, (), (name, members, sessions));

StoppedTeam stop_direction(Request& request, const NamedTeam& given) {
  const TeamKey team = team_named(request, given.name);
  StoppedTeam stopped{given.name};
  for (const Member& one : request.services().teams.stop(team)) stopped.members.push_back(one.session);
  // On the mainline, the other sessions are the user's everyday ones.
  if (!team.direction_id.empty()) {
    stopped.sessions = request.services().sessions.at_work(team.direction_id);
    request.services().sessions.stop_in(team.direction_id);
  }
  if (request.services().teams.store().orchestrator(team)) {
    request.notice(fmt::format("To go on, run `banyan direction resume {}`.", shell_word(given.name)));
  }
  return stopped;
}

std::string stopped_team_text(const StoppedTeam& stopped) {
  std::string text = "Stopped " + stopped.name;
  if (!stopped.members.empty()) text += fmt::format(", with {} at work", counted(stopped.members.size(), "member"));
  if (!stopped.sessions.empty()) text += fmt::format(", and {}", counted(stopped.sessions.size(), "other session"));
  return text + ". Its files are as they were left.\n";
}

struct GoalArguments : NamedTeam {
  BANYAN_POSITIONAL(std::string, goal, "What it is for");
};
BOOST_DESCRIBE_STRUCT(GoalArguments, (NamedTeam), (goal));

TextOnly set_direction_goal(Request& request, const GoalArguments& given) {
  Services& services = request.services();
  const TeamKey team = team_named(request, given.name);
  const std::string goal = checked_goal(given.goal);
  LedgerStore(services.database, team.workspace_id, team.direction_id).change([&](Ledgers& ledgers) {
    ledgers.goal = goal;
  });
  if (const auto orchestrator = services.teams.store().orchestrator(team))
    services.sessions.host().turns.add_note(orchestrator->session, "The user has changed the goal to: " + goal);
  return {};
}

struct TeamStartArguments {
  BANYAN_POSITIONAL(std::string, name, "The direction", .names = "direction");
  BANYAN_OPTION(std::optional<std::string>, agent, "The agent's name");
  BANYAN_OPTION(std::optional<Approval>, approve, "What the team may do without asking");
};
BOOST_DESCRIBE_STRUCT(TeamStartArguments, (), (name, agent, approve));

GoalStart start_direction(Request& request, const TeamStartArguments& given) {
  const Workspace workspace = request.workspace();
  const Direction direction = Directions(request.services().database).named(workspace, given.name);
  const std::string name = shell_word(direction.name);
  if (direction.goal.empty()) {
    throw Error(ErrorKind::refused, direction.name + " has no goal",
                fmt::format("Give it one with `banyan direction goal {} TEXT`.", name));
  }
  if (request.services().teams.store().orchestrator({workspace.id, direction.id})) {
    throw Error(ErrorKind::refused, direction.name + " has an orchestrator already",
                fmt::format("Talk to it with `banyan direction chat {}`.", name));
  }
  return {start_on_recorded_goal(request, workspace, direction)};
}

struct ResumedTeam {
  std::string name;
  std::string session;
};
BOOST_DESCRIBE_STRUCT(ResumedTeam, (), (name, session));

ResumedTeam resume_direction(Request& request, const NamedTeam& given) {
  Services& services = request.services();
  const std::string& name = given.name;
  const auto orchestrator = services.teams.store().orchestrator(team_named(request, name));
  if (!orchestrator) {
    throw Error(ErrorKind::not_found, name + " has no orchestrator",
                fmt::format("`banyan direction chat {}` starts one.", shell_word(name)));
  }
  const auto session = services.sessions.open(orchestrator->session, request.caller());
  services.teams.resume(session, request.caller());
  return {name, session->id()};
}

std::string resumed_team_text(const ResumedTeam& resumed) {
  return fmt::format("{} goes on. Follow it with `banyan session attach {}`.\n", resumed.name, resumed.session);
}

}  // namespace

Operations team_operations() {
  return {
      {.name = "direction.goal",
       .effect = Effect::records,
       .summary = "Set or change a direction's goal",
       .handler = handler_of<set_direction_goal>},
      {.name = "direction.start",
       .effect = Effect::executes,
       .summary = "Start an orchestrator on a direction's goal, in the background",
       .handler = handler_of<start_direction, goal_start_text>},
      {.name = "direction.stop",
       .effect = Effect::records,
       .summary = "End all that runs in a direction, until you let it go on",
       .handler = handler_of<stop_direction, stopped_team_text>},
      {.name = "direction.resume",
       .effect = Effect::executes,
       .summary = "Let a stopped or interrupted orchestrator go on in the background",
       .handler = handler_of<resume_direction, resumed_team_text>},
  };
}

}  // namespace banyan
