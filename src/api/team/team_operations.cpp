// Stopping a direction's team, and letting it go on.
#include <fmt/format.h>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/direction/direction_target.h"
#include "api/request.h"
#include "base/error.h"
#include "base/shell.h"
#include "base/text.h"
#include "session/sessions.h"
#include "team/team.h"
#include "workspace/workspace.h"

namespace banyan {
namespace {

TeamKey team_named_in(Request& request) {
  const Workspace workspace = request.workspace();
  return {workspace.id, direction_id_named(request, workspace, request.text("name"))};
}

Reply stop_direction(Request& request) {
  const TeamKey team = team_named_in(request);
  const auto members = request.services().teams.stop(team);
  // On the mainline, the other sessions are the user's everyday ones.
  std::vector<std::string> others;
  for (const auto& session : request.services().sessions.in_memory()) {
    if (team.direction_id.empty() || session->record().direction_id != team.direction_id) continue;
    if (session->busy()) others.push_back(session->id());
    session->stop();
  }
  std::vector<std::string> cancelled;
  cancelled.reserve(members.size());
  for (const Member& one : members) cancelled.push_back(one.session);
  const std::string name = request.text("name");
  std::string text = fmt::format("Stopped {}", name);
  if (!cancelled.empty()) text += fmt::format(", with {} at work", counted(cancelled.size(), "member"));
  if (!others.empty()) text += fmt::format(", and {}", counted(others.size(), "other session"));
  text += ". Its files are as they were left.\n";
  if (request.services().teams.store().orchestrator(team)) {
    request.notice(fmt::format("To go on, run `banyan direction resume {}`.", shell_word(name)));
  }
  return {text, json::object{{"name", name}, {"members", to_array(cancelled)}, {"sessions", to_array(others)}}};
}

Reply resume_direction(Request& request) {
  Services& services = request.services();
  const std::string name = request.text("name");
  const auto orchestrator = services.teams.store().orchestrator(team_named_in(request));
  if (!orchestrator) {
    throw Error(ErrorKind::not_found, name + " has no orchestrator",
                fmt::format("`banyan direction chat {}` starts one.", shell_word(name)));
  }
  const auto session = services.sessions.open(orchestrator->session, request.caller());
  services.teams.resume(session, request.caller());
  return {fmt::format("{} goes on. Follow it with `banyan session attach {}`.\n", name, session->id()),
          json::object{{"name", name}, {"session", session->id()}}};
}

}  // namespace

Operations team_operations() {
  const Param name = direction_param("The direction, or mainline");
  return {
      {.name = "direction.stop",
       .effect = Effect::records,
       .summary = "End all that runs in a direction, until you let it go on",
       .params = {name},
       .handler = stop_direction},
      {.name = "direction.resume",
       .effect = Effect::executes,
       .summary = "Let a stopped or interrupted orchestrator go on in the background",
       .params = {name},
       .handler = resume_direction},
  };
}

}  // namespace banyan
