// `direction merge` and `direction sync`.
#include <fmt/format.h>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/direction/merge_runs.h"
#include "api/direction/merge_sessions.h"
#include "api/request.h"
#include "base/text.h"
#include "direction/direction_lock.h"
#include "direction/directions.h"
#include "direction/merge/merge.h"
#include "direction/merge/merge_ending.h"
#include "direction/merge/merge_notices.h"
#include "session/in_direction.h"
#include "session/sessions.h"
#include "team/ledger_text.h"

namespace banyan {
namespace {

struct MergeReport {
  MergePlan plan;
  bool dry_run = false;
  std::string mediator_session;
  std::vector<std::string> verified;
};

std::string_view merge_outcome(const RepositoryMerge& merge, const MergeReport& report) {
  if (!report.dry_run) {
    if (!merge.needed && merge.mediator_changes.empty()) return "unchanged";
    return report.plan.kind == MergeKind::merge ? "merged" : "synced";
  }
  if (!merge.obstacles.empty()) return "refused";
  if (!merge.trial.clean) return "conflicts";
  return merge.needed ? "clean" : "unchanged";
}

std::string_view merge_outcome(const MergeReport& report) {
  for (const std::string_view outcome : {"refused", "conflicts", "clean", "merged", "synced"}) {
    for (const RepositoryMerge& merge : report.plan.repositories) {
      if (merge_outcome(merge, report) == outcome) return outcome;
    }
  }
  return "unchanged";
}

json::object merge_json(const RepositoryMerge& merge, const MergeReport& report) {
  const MergeStep& step = merge.step;
  const std::string& commit = report.plan.kind == MergeKind::merge ? step.mainline_to : step.result;
  json::array obstacles;
  for (const Error& error : merge.obstacles) {
    obstacles.push_back(json::object{{"message", error.what()}, {"hint", error.hint()}});
  }
  return {{"name", step.worktree.name},
          {"outcome", merge_outcome(merge, report)},
          {"mainline_branch", step.target_branch},
          {"mainline_commit", step.mainline_from},
          {"commit", text_or_null(commit)},
          {"files", to_array(merge.files)},
          {"uncommitted", to_array(merge.work.files)},
          {"conflicts", to_array(merge.trial.conflicted_paths())},
          {"mediator_changes", to_array(merge.mediator_changes)},
          {"obstacles", std::move(obstacles)}};
}

std::string merge_lines(const RepositoryMerge& merge, const MergeReport& report) {
  const MergeStep& step = merge.step;
  const bool merging = report.plan.kind == MergeKind::merge;
  const std::string& name = step.worktree.name;
  if (merge_outcome(merge, report) == "unchanged") return name + (merging ? ": nothing to merge\n" : ": up to date\n");
  const std::string& branch = merging ? step.target_branch : step.worktree.branch;
  const std::string files = counted(merge.files.size(), "file");
  std::string text = report.dry_run ? fmt::format("{}: {} would change on {}\n", name, files, branch)
                                    : fmt::format("{}: {} changed on {}, now at {:.10}\n", name, files, branch,
                                                  merging && !step.moves_mainline() ? step.mainline_from
                                                  : merging                         ? step.mainline_to
                                                                                    : step.result);
  const auto detail = [&](std::string_view label, const std::vector<std::string>& paths) {
    if (!paths.empty()) text += fmt::format("  {}: {}\n", label, some_paths(paths));
  };
  if (report.dry_run) detail("files", merge.files);
  detail(report.dry_run ? "to be committed first" : "committed first", merge.work.files);
  detail(report.dry_run ? "conflicts" : "resolved by the mediator", merge.trial.conflicted_paths());
  detail("also changed by the mediator", merge.mediator_changes);
  for (const Error& error : merge.obstacles) text += fmt::format("  refused: {}. {}\n", error.what(), error.hint());
  return text;
}

std::string merge_summary(const MergeReport& report, const std::string& name) {
  const std::string_view outcome = merge_outcome(report);
  const std::string cleanup = fmt::format("To clean up, run `banyan direction remove {}`.", name);
  if (outcome == "refused") return "It would be refused. Nothing was changed.";
  if (outcome == "conflicts") return "The conflicts would go to the mediator. Nothing was changed.";
  if (outcome == "clean") return "It would merge cleanly. Nothing was changed.";
  if (outcome == "merged") return fmt::format("Merged {}. {}", name, cleanup);
  if (report.plan.kind == MergeKind::sync) return name + " has all that the mainline has.";
  return fmt::format("The mainline has all the work of {}. {}", name, cleanup);
}

Reply merge_reply(const MergeReport& report, const Direction& direction) {
  Reply reply;
  json::array repositories;
  for (const RepositoryMerge& merge : report.plan.repositories) {
    reply.text += merge_lines(merge, report);
    repositories.push_back(merge_json(merge, report));
  }
  if (!report.verified.empty()) reply.text += fmt::format("Verified: {}.\n", join(report.verified, ", "));
  const std::string summary = merge_summary(report, direction.name);
  reply.text += summary + '\n';
  reply.data = json::object{{"direction", direction.name},
                            {"dry_run", report.dry_run},
                            {"outcome", merge_outcome(report)},
                            {"summary", summary},
                            {"repositories", std::move(repositories)},
                            {"verified", to_array(report.verified)},
                            {"mediator_session", text_or_null(report.mediator_session)}};
  return reply;
}

/// Its edits could not be told from the mediator's, and would be left out of the merge or taken back with it.
void require_nobody_working(Request& request, const Direction& direction) {
  for (const auto& session : request.services().sessions.in_memory()) {
    if (session->record().direction_id != direction.id || !session->busy()) continue;
    throw Error(ErrorKind::refused, fmt::format("session {} is running in {}", session->id(), direction.name),
                fmt::format("Let it finish, or end it with `banyan session stop {}`.", session->id()));
  }
}

Reply abandon_merge(Request& request, const DirectionTarget& target) {
  const Direction& direction = target.direction;
  const auto entry = MergeJournal(request.services().database).entry_of(direction);
  if (!entry) throw Error(ErrorKind::not_found, direction.name + " has no unfinished merge");
  std::string state;
  for (const MergeStep& step : entry->steps) {
    state += fmt::format("{}: the direction's files were the tree {}", step.worktree.name, step.work_tree);
    if (step.moves_mainline()) {
      state +=
          fmt::format(", and {} was to move from {} to {}", step.target_branch, step.mainline_from, step.mainline_to);
    }
    state += '\n';
  }
  if (!entry->before.empty()) state += fmt::format("The checkpoint {} has the direction as it was.\n", entry->before);
  request.confirm(state + "Leave these repositories as they are now, merged or not?");
  abandon_entry(merge_host(request, target, entry->sandboxed), *entry);
  MergeNotices(request.services().database).forget_failure(direction.id);
  return {state + "The merge is abandoned.\n", json::object{{"direction", direction.name}, {"outcome", "abandoned"}}};
}

MergeHost ready_merge_host(Request& request, const DirectionTarget& target) {
  require_ready(target.direction);
  MergeJournal(request.services().database).require_settled(target.direction);
  target.inside->require_fresh();
  target.mainline->require_fresh();
  return merge_host(request, target, target.inside->record().sandboxed);
}

Reply try_merge_or_sync(Request& request, const DirectionTarget& target, MergeKind kind) {
  return merge_reply({.plan = plan_merge(ready_merge_host(request, target), kind), .dry_run = true}, target.direction);
}

Reply carry_out_merge(Request& request, const DirectionTarget& target, MergeKind kind, const DirectionLock& lock,
                      MergeProgress& progress) {
  MergeHost host = ready_merge_host(request, target);
  host.notice = std::bind_front(&MergeProgress::notice, &progress);
  lock.keep_work_out([&] { require_nobody_working(request, target.direction); });
  MergeReport report;
  AgentProfile agent;
  const bool verifies = kind == MergeKind::merge && !request.flag("no_verify");
  report.plan = merge_direction(
      host, {.kind = kind,
             .commits = CommitChoice{request.flag("squash"), request.text("message")},
             .require_mediator = [&] { agent = choose_mediator(request, target); },
             .ledgers =
                 [&] {
                   return ledgers_brief(
                       LedgerStore(host.database, target.direction.workspace_id, target.direction.id).read());
                 },
             .mediate =
                 [&](const std::string& brief) {
                   report.mediator_session = run_mediator(request, target, agent, brief, progress);
                 },
             .verify_commands =
                 [&] { return verifies ? verify_commands(request, target, progress, report.verified) : nullptr; },
             .progress = [&](std::string_view step, const std::string& text) { progress.step(step, text); },
             .stop = progress.stop()});
  return merge_reply(report, target.direction);
}

Reply merge_or_sync(Request& request, MergeKind kind) {
  const DirectionTarget target = named_target(request);
  const DirectionLock lock(target.direction, kind == MergeKind::merge ? "merged" : "synced");
  if (request.flag("abandon")) return abandon_merge(request, target);
  if (request.flag("dry_run")) return try_merge_or_sync(request, target, kind);
  MergeProgress progress(request, target.direction.id, name_of(kind));
  return progress.record([&] { return carry_out_merge(request, target, kind, lock, progress); });
}

Direction direction_to_merge(Request& request) {
  return Directions(request.services().database).named(request.workspace(), request.text("name"));
}

Reply show_merge_progress(Request& request) {
  const Direction direction = direction_to_merge(request);
  const bool unfinished = MergeJournal(request.services().database).entry_of(direction).has_value();
  return {.data = {{"latest", MergeProgress::latest(direction.id)},
                   {"interrupted", unfinished && DirectionLock::activity_of(direction).empty()}}};
}

Reply cancel_merge(Request& request) {
  MergeProgress::cancel(direction_to_merge(request).id);
  return {};
}

}  // namespace

Operations merge_operations() {
  const Param name = direction_param();
  const Param dry_run{"dry_run", "Show the outcome, and change nothing", ParamType::flag};
  const Param no_mediator{"no_mediator", "Stop at a conflict", ParamType::flag};
  const Param agent{"agent", "The agent that resolves conflicts"};
  return {
      {.name = "direction.merge",
       .effect = Effect::executes,
       .summary = "Merge a direction into the mainline, in all repositories or in none",
       .params = {name,
                  dry_run,
                  {"squash", "Make one commit in each repository", ParamType::flag},
                  {.name = "message", .help = "The message of the commits that Banyan makes", .letter = 'm'},
                  no_mediator,
                  agent,
                  {"no_verify", "Do not run the projects' verify commands", ParamType::flag},
                  {"abandon", "Give up on an interrupted merge that cannot be recovered", ParamType::flag},
                  no_sandbox_param()},
       .handler = [](Request& request) { return merge_or_sync(request, MergeKind::merge); }},
      {.name = "direction.sync",
       .effect = Effect::executes,
       .summary = "Bring the mainline into a direction, in all repositories or in none",
       .params = {name, dry_run, no_mediator, agent, no_sandbox_param()},
       .handler = [](Request& request) { return merge_or_sync(request, MergeKind::sync); }},
      // A page asks again and again, so it takes no lock that would refuse a real merge.
      {.name = "merge.preview",
       .door = Door::internal,
       .summary = "What merging a direction would do",
       .params = {name},
       .handler = [](Request& request) { return try_merge_or_sync(request, named_target(request), MergeKind::merge); }},
      {.name = "merge.progress",
       .door = Door::internal,
       .summary = "The steps and the outcome of a direction's latest merge or sync, whoever began it",
       .params = {name},
       .handler = show_merge_progress},
      {.name = "merge.cancel",
       .door = Door::internal,
       .effect = Effect::records,
       .summary = "Stop a direction's merge or sync and take it back, unless it is already moving the mainlines",
       .params = {name},
       .handler = cancel_merge},
  };
}

}  // namespace banyan
