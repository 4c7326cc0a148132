#include <fmt/format.h>

#include <algorithm>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/direction/direction_remove.h"
#include "api/direction/direction_view.h"
#include "api/knowledge/task_start.h"
#include "api/request.h"
#include "api/team/orchestrator.h"
#include "api/team/team_report.h"
#include "base/scope_exit.h"
#include "direction/directions.h"
#include "direction/opening.h"
#include "direction/opening_plan.h"
#include "git/repository.h"
#include "index/search.h"
#include "index/text_index.h"
#include "repository/direction_setup.h"
#include "roots/managed_note.h"
#include "session/session.h"
#include "team/ledger_edits.h"

namespace banyan {
namespace {

/// The mainline's trees come first, so that the copies find their contents in the shards that are stored for those.
/// The files are read in the background: a search meanwhile is slower, and as right.
void index_worktrees(Request& request, const DirectionTarget& target) {
  Services& services = request.services();
  for (const auto& session : {target.mainline, target.inside}) {
    std::vector<const Root*> roots;
    for (const Placement& place : target.direction.placements) {
      const Root* root = session->scope().owner(session == target.inside ? place.path : place.mainline);
      if (!place.is_shared() && root != nullptr) roots.push_back(root);
    }
    const Boundary boundary = session->boundary();
    Omissions left_for_a_search_to_state;
    for (const auto& [root, tree] : root_trees(services.tables, boundary, roots, left_for_a_search_to_state)) {
      services.text_index.open(tree);
    }
  }
  services.text_index.request_update();
}

/// In the repositories that will be copied, of which a project may be only a part.
void require_git_can_work(const Session& mainline, const std::vector<std::string>& only) {
  const Scope& scope = mainline.scope();
  for (const Root& root : scope.roots) {
    if (root.kind != RootKind::project && root.kind != RootKind::repository) continue;
    const auto brings_it = [&](const std::string& name) {
      const Root* named = scope.find(name);
      const auto repository = named != nullptr ? enclosing_repository(named->path) : std::nullopt;
      return repository && is_within(root.path, repository->work_tree);
    };
    if (only.empty() || std::ranges::any_of(only, brings_it)) mainline.tree_for_git(root.path);
  }
}

Reply new_direction(Request& request) {
  Services& services = request.services();
  const Workspace workspace = settled_workspace(request);
  const SandboxPolicy policy = mainline_policy(request, workspace);
  require_free_name(Directions(services.database), workspace, request.text("name"));
  require_startable(request);
  const auto task = task_to_start(request, workspace.id);
  std::string goal = task ? checked_goal(task->goal()) : "";
  if (request.has("goal")) goal = checked_goal(request.text("goal"));
  require_git_can_work(*mainline_session(request, workspace), request.list("only"));
  OpeningPlan plan =
      plan_opening(workspace, {request.text("name"), goal, request.text("branch"), request.list("only")}, policy);
  std::ranges::for_each(plan.notices, request.notifier());
  const auto prepare = [&](const Direction& direction, const Notify& progress) {
    write_direction_note(services.database, direction, services.directories, request.caller(), request.notifier());
    const DirectionTarget target = target_of(request, workspace, direction);
    const ScopeExit stopping([&] { target.inside->stop(); });
    const auto announce = [&](const std::string& step) {
      progress(step);
      request.notice(step);
    };
    if (!request.flag("no_setup")) run_setup_commands(*target.inside, announce, request.stop());
    progress("indexing");
    index_worktrees(request, target);
  };
  const Direction direction = open_direction(services.database, workspace, std::move(plan.direction), policy,
                                             request.notifier(), request.stop(), prepare);
  start_task(request, task, direction.id);
  Reply reply = opened_reply(workspace, direction);
  const GoalStart start = start_on_goal(request, workspace, direction);
  add_members(reply.data.as_object(), start);
  reply.text += goal_start_text(start);
  return reply;
}

Reply list_directions(Request& request) { return directions_reply(request, settled_workspace(request)); }

Reply show_direction(Request& request) {
  const Workspace workspace = settled_workspace(request);
  Reply reply = direction_reply(request, workspace, request.text("name"));
  const TeamReport team = team_report(request, workspace, request.text("name"));
  add_members(reply.data.as_object(), team);
  reply.text += team_report_text(team);
  return reply;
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
  const Param name = direction_param();
  return {
      {.name = "direction.new",
       .effect = Effect::executes,
       .summary = "Open a line of work, with a worktree and a branch in each git project",
       .params = {positional("name", "Its name"),
                  {"branch", "Work directly on this existing branch, in the projects that have it"},
                  {"only", "Copy this project, and leave those not named read-only", ParamType::list},
                  {"goal", "What it is for; its orchestrator starts on that in the background"},
                  {"task", "Start from this task of the workspace, which is the goal unless one is given"},
                  {"agent", "The orchestrator's agent; see `banyan agent list`"},
                  approve_param("What the team may do without asking"),
                  {"no_start", "Only record the goal", ParamType::flag},
                  {"no_setup", "Do not run the projects' setup commands", ParamType::flag},
                  no_sandbox_param()},
       .handler = new_direction},
      {.name = "direction.list",
       .summary = "Show the mainline and each direction: branches, changes and conflicts",
       .params = {no_sandbox_param()},
       .handler = list_directions},
      {.name = "direction.show",
       .summary = "Show one direction: paths, goal, ledgers, members and what waits for you",
       .params = {name, no_sandbox_param()},
       .handler = show_direction},
      {.name = "direction.path",
       .summary = "Print where a direction has a project",
       .params = {name, optional_positional("project", "The project, if not the primary one")},
       .handler = direction_path},
      instructions_operation(),
      direction_remove_operation(),
  };
}

}  // namespace banyan
