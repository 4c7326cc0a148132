#include "api/direction/direction_remove.h"

#include <fmt/format.h>

#include "api/common_params.h"
#include "api/direction/direction_view.h"
#include "api/direction/merge_progress.h"
#include "api/request.h"
#include "base/error.h"
#include "base/shell.h"
#include "base/text.h"
#include "direction/direction_lock.h"
#include "direction/directions.h"
#include "direction/merge/merge_journal.h"
#include "repository/direction_removal.h"
#include "session/sessions.h"

namespace banyan {
namespace {

struct RemovalSurvey {
  std::vector<WorktreeRemoval> plans;
  std::vector<std::string> obstacles;
  std::vector<std::string> rebuildable;  // as `root:path`
};

void require_nothing_running(Request& request, const Direction& direction) {
  const auto running = sessions_running_in(request, direction);
  if (running.empty()) return;
  throw Error(
      ErrorKind::refused,
      fmt::format("{} has {} running: {}", direction.name, counted(running.size(), "session"), join(running, ", ")),
      fmt::format("Let it end, or run `banyan session stop -s {}`.", running.front()));
}

RemovalSurvey survey_removal(Request& request, const Workspace& workspace, const Direction& direction) {
  require_nothing_running(request, direction);
  const DirectionCard card = card_of(request, workspace, direction);
  RemovalSurvey survey;
  for (const WorktreeStanding& standing : card.standings) {
    const WorktreeRemoval& plan = survey.plans.emplace_back(
        plan_removal(direction, standing, card.inside.get(), mainline_policy(request, workspace), request.stop()));
    for (const auto& obstacle : plan.obstacles) survey.obstacles.push_back(plan.tree.name + ' ' + printable(obstacle));
    for (const auto& path : plan.leftovers.rebuildable)
      survey.rebuildable.push_back(plan.tree.name + ':' + printable(path));
  }
  return survey;
}

Reply removal_reply(Request& request, const Direction& direction, const RemovalSurvey& survey, bool done) {
  std::string text = fmt::format("{} {}.\n", done ? "Removed" : "Would remove", direction.name);
  if (!done && !survey.obstacles.empty())
    text += fmt::format("That takes --force: {}.\n", join(survey.obstacles, "; "));
  const char* kept_verb = done ? "Kept" : "Would keep";
  json::array worktrees;
  for (const WorktreeRemoval& plan : survey.plans) {
    const Worktree& tree = plan.tree;
    const std::string kept = kept_directory(request.services().directories, direction, tree);
    std::vector<std::string> refs;
    for (const auto& [ref, commit] : plan.recovery_refs) {
      refs.push_back(ref);
      text += fmt::format("{} work of {} as {}\n", kept_verb, tree.name, ref);
    }
    const auto& files = plan.leftovers.kept;
    if (plan.keeps_whole) text += fmt::format("{} all files of {} in {}\n", kept_verb, tree.name, kept);
    if (!files.empty()) {
      text += fmt::format("{} {} of {} ({}{}) in {}\n", kept_verb, counted(files.size(), "ignored file"), tree.name,
                          printable(files.front()), files.size() > 1 ? ", ..." : "", kept);
    }
    if (!tree.own_branch) text += fmt::format("Your branch {} of {} stays.\n", tree.branch, tree.name);
    worktrees.push_back({{"name", tree.name},
                         {"recovery_refs", to_array(refs)},
                         {"kept_files", to_array(files)},
                         {"kept_in", plan.keeps_whole || !files.empty() ? kept : ""}});
  }
  if (!survey.rebuildable.empty()) {
    text += fmt::format("{} what a tool makes again: {}\n", done ? "Deleted" : "Would delete",
                        join(survey.rebuildable, ", "));
  }
  return {text, json::object{{"name", direction.name},
                             {"removed", done},
                             {"obstacles", to_array(survey.obstacles)},
                             {"not_kept", to_array(survey.rebuildable)},
                             {"worktrees", std::move(worktrees)}}};
}

Reply remove_named_direction(Request& request) {
  Services& services = request.services();
  const Workspace workspace = settled_workspace(request);
  if (request.text("name") == mainline_name) {
    throw Error(ErrorKind::refused, "the mainline is the projects themselves, and cannot be removed");
  }
  const Direction direction = Directions(services.database).named(workspace, request.text("name"));
  const DirectionLock lock(direction, "removed");
  MergeJournal(services.database).require_settled(direction);
  if (!request.flag("dry_run")) lock.keep_work_out([&] { require_nothing_running(request, direction); });
  const RemovalSurvey survey = survey_removal(request, workspace, direction);
  if (request.flag("dry_run")) return removal_reply(request, direction, survey, false);
  if (!request.flag("force") && !survey.obstacles.empty()) {
    throw Error(ErrorKind::refused, fmt::format("{} was not removed: {}", direction.name, join(survey.obstacles, "; ")),
                fmt::format("Run `banyan direction merge {}` first, or pass --force, which keeps the work under "
                            "recovery refs and never deletes a branch of yours.",
                            shell_word(direction.name)));
  }
  require_nothing_running(request, direction);
  for (const auto& session : services.sessions.in_memory()) {
    if (session->record().direction_id == direction.id) session->stop();
  }
  std::ranges::for_each(
      remove_direction(services.database, direction, survey.plans, mainline_policy(request, workspace)),
      request.notifier());
  MergeProgress::forget(direction.id);
  return removal_reply(request, direction, survey, true);
}

}  // namespace

Operation direction_remove_operation() {
  return {.name = "direction.remove",
          .effect = Effect::writes,
          .summary = "Delete a direction's worktrees and the branches that Banyan made for it",
          .params = {direction_param(),
                     {.name = "force",
                      .help = "Even with unmerged work, which is kept under recovery refs",
                      .type = ParamType::flag,
                      .letter = 'f'},
                     {"dry_run", "Show what would be kept and deleted", ParamType::flag},
                     no_sandbox_param()},
          .handler = remove_named_direction};
}

}  // namespace banyan
