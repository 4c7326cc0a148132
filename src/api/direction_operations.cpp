#include <fmt/format.h>

#include <algorithm>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/direction_target.h"
#include "api/request.h"
#include "base/error.h"
#include "base/scope_exit.h"
#include "base/text.h"
#include "direction/directions.h"
#include "direction/opening.h"
#include "direction/opening_plan.h"
#include "session/direction_setup.h"
#include "session/managed_note.h"
#include "session/session.h"

namespace banyan {
namespace {

Reply new_direction(Request& request) {
  Services& services = request.services();
  const Workspace workspace = settled_workspace(request);
  const SandboxPolicy policy = mainline_policy(request, workspace);
  OpeningPlan plan = plan_opening(
      workspace, {request.text("name"), request.text("goal"), request.text("branch"), request.list("only")}, policy);
  std::ranges::for_each(plan.notices, request.notifier());
  const auto prepare = [&](const Direction& direction, const Notify& progress) {
    write_direction_note(services.database, direction, services.directories, request.caller(), request.notifier());
    if (request.flag("no_setup")) return;
    const auto inside = target_of(request, workspace, direction).inside;
    const ScopeExit stopping([&] { inside->stop(); });
    const auto announce = [&](const std::string& step) {
      progress(step);
      request.notice(step);
    };
    run_setup_commands(*inside, announce, request.stop());
  };
  const Direction direction = open_direction(services.database, workspace, std::move(plan.direction), policy,
                                             request.notifier(), request.stop(), prepare);
  json::array projects;
  for (const SavedRoot* root : workspace.roots()) {
    const Placement* place = direction.placement_of(root->id);
    projects.push_back({{"name", root->name}, {"path", (place != nullptr ? place->path : root->path).string()}});
  }
  return {direction.name + " is ready.\n", json::object{{"name", direction.name}, {"projects", std::move(projects)}}};
}

Reply direction_path(Request& request) {
  const Workspace workspace = settled_workspace(request);
  const SavedRoot& root = request.has("project") ? workspace.root_named(request.text("project")) : workspace.primary();
  fs::path path = root.path;
  if (request.text("name") != mainline_name) {
    const Direction direction = Directions(request.services().database).named(workspace, request.text("name"));
    if (const Placement* place = direction.placement_of(root.id)) path = place->path;
    if (path == root.path) {
      request.notice(fmt::format("{} has no copy of {}: this is the mainline's.", direction.name, root.name));
    }
  }
  return {path.string() + '\n', json::object{{"path", path.string()}}};
}

}  // namespace

Operations direction_operations() {
  const Param name = positional("name", "The direction");
  return {
      {.name = "direction.new",
       .effect = Effect::executes,
       .summary = "Open a line of work, with a worktree and a branch in each git project",
       .params = {positional("name", "Its name"),
                  {"branch", "Work directly on this existing branch, in the projects that have it"},
                  {"only", "Copy this project, and leave those not named read-only", ParamType::list},
                  {"goal", "What it is for"},
                  {"no_setup", "Do not run the projects' setup commands", ParamType::flag},
                  no_sandbox_param()},
       .handler = new_direction},
      {.name = "direction.path",
       .summary = "Print where a direction has a project",
       .params = {name, optional_positional("project", "The project, if not the primary one")},
       .handler = direction_path},
  };
}

}  // namespace banyan
