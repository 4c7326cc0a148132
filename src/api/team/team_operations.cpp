// Stopping a direction's team, and letting it go on.
#include <fmt/format.h>

#include "api/direction/direction_target.h"
#include "api/typed.h"
#include "base/error.h"
#include "base/shell.h"
#include "base/text.h"
#include "session/sessions.h"
#include "team/team.h"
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
