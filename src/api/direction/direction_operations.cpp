#include <fmt/format.h>

#include <algorithm>

#include "api/areas.h"
#include "api/direction/change_taking.h"
#include "api/direction/direction_editor.h"
#include "api/direction/direction_index.h"
#include "api/direction/direction_remove.h"
#include "api/direction/direction_view.h"
#include "api/direction/removed_listing.h"
#include "api/direction/spare_operation.h"
#include "api/knowledge/task_start.h"
#include "api/progress.h"
#include "api/session/direction_activity.h"
#include "api/team/orchestrator.h"
#include "api/team/team_report.h"
#include "api/typed.h"
#include "base/scope_exit.h"
#include "direction/directions.h"
#include "direction/opening.h"
#include "direction/opening_plan.h"
#include "direction/reopening.h"
#include "direction/trash.h"
#include "git/repository.h"
#include "index/file_table.h"
#include "repository/direction_setup.h"
#include "repository/sibling_links.h"
#include "roots/managed_note.h"
#include "session/session.h"
#include "session/sessions.h"
#include "team/ledger_edits.h"

namespace banyan {
namespace {

/// In the repositories that will be copied, of which a project may be only a part.
void require_git_can_work(const SessionScope& mainline, const std::vector<std::string>& only) {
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

struct DirectionNewArguments {
  BANYAN_POSITIONAL(std::string, name, "Its name");
  BANYAN_OPTION(std::string, branch, "Work on this branch, which is made where it is missing");
  BANYAN_OPTION(std::string, from, "Start from this, such as origin/main, which is fetched first");
  BANYAN_OPTION(std::string, reopen, "Go on with the work of this removed direction, by its name or id");
  BANYAN_OPTION(bool, take_changes, "Move the mainline's uncommitted work into it");
  BANYAN_OPTION(Strings, only, "Copy this project, and leave those not named read-only");
  BANYAN_OPTION(std::optional<std::string>, goal, "What it is for; its orchestrator starts on that in the background");
  BANYAN_OPTION(std::string, task, "Start from this task of the workspace, which is the goal unless one is given");
  BANYAN_OPTION(std::string, agent, "The orchestrator's agent; see `banyan agent list`");
  BANYAN_OPTION(std::optional<Approval>, approve, "What the team may do without asking");
  BANYAN_OPTION(bool, no_start, "Only record the goal");
  BANYAN_OPTION(bool, no_setup, "Do not run the projects' setup commands");
  BANYAN_OPTION(bool, no_dependencies, "Do not copy the dependencies that are installed in the mainline");
  NoSandboxArgument sandbox;
};
BOOST_DESCRIBE_STRUCT(DirectionNewArguments, (),
                      (name, branch, from, reopen, take_changes, only, goal, task, agent, approve, no_start, no_setup,
                       no_dependencies, sandbox));

struct OpenedDirection : ShownCard, GoalStart {};
BOOST_DESCRIBE_STRUCT(OpenedDirection, (ShownCard, GoalStart), ());

std::string opened_direction_text(const OpenedDirection& opened) {
  return opened_card_text(opened) + goal_start_text(opened);
}

OpenedDirection new_direction(Request& request, const DirectionNewArguments& given) {
  Services& services = request.services();
  const Workspace workspace = settled_workspace(request);
  const SandboxPolicy policy = mainline_policy(request, workspace);
  require_free_name(Directions(services.database), workspace, given.name);
  require_startable(request);
  if (!given.reopen.empty() && (!given.from.empty() || given.take_changes))
    throw Error(ErrorKind::usage, "kept work starts where it was left, so --reopen takes no --from or --take-changes");
  const auto task = task_to_start(request, workspace.id);
  std::string goal = task ? checked_goal(task->goal()) : "";
  if (given.goal) goal = checked_goal(*given.goal);
  require_git_can_work(mainline_session(request, workspace), given.only);
  if (!given.from.empty()) show_progress(request, "looking for " + given.from);
  OpeningPlan plan = plan_opening(
      workspace, {given.name, goal, given.branch, given.only, !given.no_dependencies, given.from, request.stop()},
      policy);
  std::vector<ReopenedWork> reopened;
  if (!given.reopen.empty())
    reopened = plan_reopening(plan, RemovedDirections(services.database).to_reopen(workspace, given.reopen), policy);
  std::optional<ChangeTaking> taking;
  std::ranges::for_each(plan.notices, request.notifier());
  const auto prepare = [&](const Direction& direction, const Filled& filled, const Notify& progress) {
    services.notes.give_to(direction, request.caller(), request.notifier());
    const DirectionTarget target = target_of(request, workspace, direction);
    for (const ReopenedWork& work : reopened) {
      const Worktree& tree = *std::ranges::find(direction.worktrees, work.mainline, &Worktree::mainline);
      bring_back(target.inside.git(tree.path), work);
    }
    if (given.take_changes) taking.emplace(target, request.notifier());
    const auto setup = services.sessions.draft(target.inside.record(), request.caller());
    const ScopeExit stopping([&] { setup->stop(); });
    const auto announce = [&](const std::string& step) {
      progress(step);
      request.notice(step);
    };
    const auto lacking = given.no_setup ? filled.dependencies
                                        : run_setup_commands(*setup, filled.dependencies, announce, request.stop());
    std::ranges::for_each(propose_installing(*setup, lacking), request.notifier());
    std::ranges::for_each(link_siblings(*setup, !given.no_setup, announce, request.stop()), request.notifier());
    if (filled.was_spare) return;
    progress("indexing");
    index_worktrees(services, target);
  };
  const bool is_whole = plan.is_whole;
  const Direction direction = open_direction(direction_host(services), workspace, std::move(plan), policy,
                                             {request.notifier(), progress_shower(request), request.stop()}, prepare);
  if (taking) taking->clear_mainline();
  if (is_whole) note_use_of_directions(request, workspace, SpareKeeper::Use::opened);
  start_task(request, task, direction.id);
  return {opened_card(workspace, direction), start_on_goal(request, workspace, direction)};
}

struct DirectionListing {
  ShownMainline mainline;
  std::vector<ShownCard> directions;
  SpareStanding spare;
  DirectionActivities activity;
};
BOOST_DESCRIBE_STRUCT(DirectionListing, (), (mainline, directions, spare, activity));

DirectionListing list_directions(Request& request, const NoSandboxArgument&) {
  const Workspace workspace = settled_workspace(request);
  for (const std::string& failure : request.services().trash.failures()) request.notice("warning: " + failure);
  return {shown_mainline(request, workspace), shown_cards(request, workspace),
          request.services().spare_keeper.standing(workspace), direction_activities(request, workspace.id)};
}

std::string direction_listing_text(const DirectionListing& listing) {
  std::string text = mainline_text(listing.mainline) + activity_text(listing.activity, listing.mainline.name);
  for (const ShownCard& card : listing.directions)
    text += fmt::format("\n{}{}", card_text(card, false), activity_text(listing.activity, card.name));
  const SpareStanding& spare = listing.spare;
  if (spare.bytes || spare.problem || spare.state == SpareState::making) text += '\n' + spare_text(spare);
  return text;
}

struct ShownDirection : ShownMainline, TeamReport {
  Spread<ShownCard> card;  // unless it is the mainline
};
BOOST_DESCRIBE_STRUCT(ShownDirection, (ShownMainline, TeamReport), (card));

ShownDirection show_direction(Request& request, const DirectionAndSandbox& given) {
  const Workspace workspace = settled_workspace(request);
  if (given.name == mainline_name)
    return {shown_mainline(request, workspace), team_report(request, workspace, given.name)};
  const ShownCard card = shown_card(request, workspace, given.name);
  return {ShownMainline{card.name, card.projects}, team_report(request, workspace, given.name), card};
}

std::string shown_direction_text(const ShownDirection& shown) {
  return (shown.card ? card_text(*shown.card, true) : mainline_text(shown)) + team_report_text(shown);
}

struct DirectionPathArguments : NamedDirection {
  BANYAN_OPTIONAL_POSITIONAL(std::optional<std::string>, project, "The project, if not the primary one");
};
BOOST_DESCRIBE_STRUCT(DirectionPathArguments, (NamedDirection), (project));

struct DirectionPath {
  fs::path path;
};
BOOST_DESCRIBE_STRUCT(DirectionPath, (), (path));

std::string direction_path_text(const DirectionPath& found) { return found.path.string() + '\n'; }

DirectionPath direction_path(Request& request, const DirectionPathArguments& given) {
  const Workspace workspace = settled_workspace(request);
  const SavedRoot& root = given.project ? workspace.root_named(*given.project) : workspace.primary();
  fs::path path = root.path;
  if (given.name != mainline_name) {
    const Direction direction = Directions(request.services().database).named(workspace, given.name);
    if (const Placement* place = direction.placement_of(root.id)) path = place->path;
    if (path == root.path) {
      request.notice(fmt::format("{} has no copy of {}: this is the mainline's.", direction.name, root.name));
    }
  }
  return {path};
}

}  // namespace

Operations direction_operations() {
  return {
      {.name = "direction.new",
       .effect = Effect::executes,
       .summary = "Open a line of work, with a worktree and a branch in each git project",
       .handler = handler_of<new_direction, opened_direction_text>},
      {.name = "direction.list",
       .summary = "Show the mainline and each direction: branches, changes and conflicts",
       .handler = handler_of<list_directions, direction_listing_text>},
      {.name = "direction.show",
       .summary = "Show one direction: paths, goal, ledgers, members and what waits for you",
       .handler = handler_of<show_direction, shown_direction_text>},
      {.name = "direction.path",
       .summary = "Print where a direction has a project",
       .handler = handler_of<direction_path, direction_path_text>},
      direction_open_operation(),
      instructions_operation(),
      direction_remove_operation(),
      removed_listing_operation(),
      spare_operation(),
  };
}

}  // namespace banyan
