#include "api/direction/direction_remove.h"

#include <fmt/format.h>

#include "api/direction/direction_view.h"
#include "api/direction/merge_progress.h"
#include "api/progress.h"
#include "api/typed.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/shell.h"
#include "base/text.h"
#include "direction/direction_lock.h"
#include "direction/directions.h"
#include "direction/merge/merge_journal.h"
#include "direction/removed_directions.h"
#include "repository/direction_removal.h"
#include "repository/sibling_links.h"
#include "session/sessions.h"

namespace banyan {
namespace {

struct RemovalSurvey {
  std::vector<WorktreeRemoval> plans;
  std::vector<std::string> obstacles;
  std::vector<std::string> rebuildable;  // as `root:path`
  bool has_work_to_merge = false;
};

RemovalSurvey survey_removal(Request& request, const Workspace& workspace, const Direction& direction) {
  require_nothing_running(request, direction);
  const DirectionCard card = card_of(request, workspace, direction);
  RemovalSurvey survey;
  const SandboxPolicy policy = mainline_policy(request, workspace);
  survey.plans.resize(card.standings.size());
  side_by_side(card.standings.size(), [&](std::size_t at) {
    survey.plans[at] = plan_removal(direction, card.standings[at], card.inside, policy, request.stop());
  });
  for (std::size_t at = 0; at < survey.plans.size(); ++at) {
    const WorktreeStanding& standing = card.standings[at];
    const WorktreeRemoval& plan = survey.plans[at];
    if (!standing.merged && (standing.ahead > 0 || !standing.work.files.empty())) survey.has_work_to_merge = true;
    for (const auto& obstacle : plan.obstacles) survey.obstacles.push_back(plan.tree.name + ' ' + printable(obstacle));
    for (const auto& path : plan.leftovers.rebuildable)
      survey.rebuildable.push_back(plan.tree.name + ':' + printable(path));
  }
  return survey;
}

RemovalReport removal_report(Request& request, const Direction& direction, const RemovalSurvey& survey, bool done) {
  RemovalReport report{direction.name, done, survey.obstacles, survey.rebuildable};
  for (const WorktreeRemoval& plan : survey.plans) {
    RemovedWorktree tree{.name = plan.tree.name, .kept_files = plan.leftovers.kept, .keeps_whole = plan.keeps_whole};
    for (const auto& [ref, commit] : plan.recovery_refs) tree.recovery_refs.push_back(ref);
    if (plan.keeps_whole || !tree.kept_files.empty())
      tree.kept_in = kept_directory(request.services().directories, direction, plan.tree);
    if (!plan.tree.own_branch) tree.users_branch = plan.tree.branch;
    if (!plan.work_ref.empty()) report.reopen = direction.id;
    report.worktrees.push_back(std::move(tree));
  }
  return report;
}

RemovedDirection removal_record(const Direction& direction, const RemovalSurvey& survey, const RemovalReport& report) {
  RemovedDirection removed{direction.id, direction.workspace_id, direction.name, direction.goal, now()};
  for (std::size_t at = 0; at < survey.plans.size(); ++at) {
    const WorktreeRemoval& plan = survey.plans[at];
    const RemovedWorktree& tree = report.worktrees[at];
    if (tree.recovery_refs.empty() && tree.kept_in.empty()) continue;
    removed.kept.push_back(
        {tree.name, plan.tree.base_branch, plan.work_ref, plan.work_head, tree.recovery_refs, tree.kept_in});
  }
  return removed;
}

struct DirectionRemoveArguments : NamedDirection {
  BANYAN_OPTION(bool, force, "Even with unmerged work, which is kept under recovery refs", .letter = 'f');
  BANYAN_OPTION(bool, dry_run, "Show what would be kept and deleted");
  NoSandboxArgument sandbox;
};
BOOST_DESCRIBE_STRUCT(DirectionRemoveArguments, (NamedDirection), (force, dry_run, sandbox));

RemovalReport remove_named_direction(Request& request, const DirectionRemoveArguments& given) {
  Services& services = request.services();
  const Workspace workspace = settled_workspace(request);
  if (given.name == mainline_name) {
    throw Error(ErrorKind::refused, "the mainline is the projects themselves, and cannot be removed");
  }
  return remove_and_report(request, workspace, Directions(services.database).named(workspace, given.name),
                           {given.force, given.dry_run});
}

}  // namespace

void require_nothing_running(Request& request, const Direction& direction) {
  const auto running = request.services().sessions.at_work(direction.id, Sessions::Counting::connected_too);
  if (running.empty()) return;
  throw Error(
      ErrorKind::refused,
      fmt::format("{} has {} running: {}", direction.name, counted(running.size(), "session"), join(running, ", ")),
      fmt::format("Let it end, or run `banyan session stop -s {}`.", running.front()));
}

std::string direction_removal_text(const RemovalReport& report) {
  const bool done = report.removed;
  std::string text = fmt::format("{} {}.\n", done ? "Removed" : "Would remove", report.name);
  if (!done && !report.obstacles.empty())
    text += fmt::format("That takes --force: {}.\n", join(report.obstacles, "; "));
  const char* kept_verb = done ? "Kept" : "Would keep";
  for (const RemovedWorktree& tree : report.worktrees) {
    for (const std::string& ref : tree.recovery_refs)
      text += fmt::format("{} work of {} as {}\n", kept_verb, tree.name, ref);
    if (tree.keeps_whole) text += fmt::format("{} all files of {} in {}\n", kept_verb, tree.name, tree.kept_in);
    if (const Strings& files = tree.kept_files; !files.empty()) {
      text += fmt::format("{} {} of {} ({}{}) in {}\n", kept_verb, counted(files.size(), "ignored file"), tree.name,
                          printable(files.front()), files.size() > 1 ? ", ..." : "", tree.kept_in);
    }
    if (!tree.users_branch.empty()) text += fmt::format("Your branch {} of {} stays.\n", tree.users_branch, tree.name);
  }
  if (done && report.reopen) {
    text += fmt::format("`banyan direction new {} --reopen {}` goes on with that work.\n", shell_word(report.name),
                        *report.reopen);
  }
  if (report.not_kept.empty()) return text;
  return text + fmt::format("{} what a tool makes again: {}\n", done ? "Deleted" : "Would delete",
                            join_some(report.not_kept, 8));
}

RemovalReport remove_and_report(Request& request, const Workspace& workspace, const Direction& direction,
                                const RemovalChoices& given) {
  Services& services = request.services();
  const DirectionLock lock(request.services().direction_locks, direction, "removed");
  MergeJournal(services.database).require_settled(direction);
  if (!given.dry_run) lock.keep_work_out([&] { require_nothing_running(request, direction); });
  show_progress(request, "looking for work in " + direction.name);
  const RemovalSurvey survey = survey_removal(request, workspace, direction);
  if (given.dry_run) return removal_report(request, direction, survey, false);
  if (!given.force && !survey.obstacles.empty()) {
    const std::string start = survey.has_work_to_merge ? fmt::format("Run `banyan direction merge {}` first, or pass",
                                                                     shell_word(direction.name))
                                                       : "Pass";
    throw Error(ErrorKind::refused, fmt::format("{} was not removed: {}", direction.name, join(survey.obstacles, "; ")),
                start + " --force, which keeps the work under recovery refs and never deletes a branch of yours.");
  }
  require_nothing_running(request, direction);
  show_progress(request, "removing " + direction.name);
  services.sessions.stop_in(direction.id);
  RemovalReport report = removal_report(request, direction, survey, true);
  RemovedDirections(services.database).record(removal_record(direction, survey, report));
  std::ranges::for_each(
      remove_direction(direction_host(services), direction, survey.plans, mainline_policy(request, workspace)),
      request.notifier());
  forget_link_exclusions(direction);
  request.services().merges.forget(direction.id);
  return report;
}

Operation direction_remove_operation() {
  return {.name = "direction.remove",
          .effect = Effect::writes,
          .summary = "Delete a direction's worktrees and the branches that Banyan made for it",
          .handler = handler_of<remove_named_direction, direction_removal_text>};
}

}  // namespace banyan
