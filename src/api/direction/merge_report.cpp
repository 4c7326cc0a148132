#include "api/direction/merge_report.h"

#include <fmt/format.h>

#include "base/text.h"

namespace banyan {
namespace {

MergeOutcome merge_outcome(const RepositoryMerge& merge, MergeKind kind, bool dry_run) {
  if (!dry_run) {
    if (!merge.needed && merge.mediator_changes.empty()) return MergeOutcome::unchanged;
    return kind == MergeKind::merge ? MergeOutcome::merged : MergeOutcome::synced;
  }
  if (!merge.obstacles.empty()) return MergeOutcome::refused;
  if (!merge.trial.clean) return MergeOutcome::conflicts;
  return merge.needed ? MergeOutcome::clean : MergeOutcome::unchanged;
}

MergedRepository merged_repository(const RepositoryMerge& merge, MergeKind kind, bool dry_run) {
  const MergeStep& step = merge.step;
  const bool merging = kind == MergeKind::merge;
  const std::string& commit = merging ? step.mainline_to : step.result;
  MergedRepository shown{.name = step.worktree.name,
                         .outcome = merge_outcome(merge, kind, dry_run),
                         .mainline_branch = step.target_branch,
                         .mainline_commit = step.mainline_from,
                         .commit = unless_empty(commit),
                         .files = merge.files,
                         .uncommitted = merge.work.files,
                         .conflicts = merge.trial.conflicted_paths(),
                         .mediator_changes = merge.mediator_changes,
                         .changed_branch = merging ? step.target_branch : step.worktree.branch,
                         .tip = merging && !step.moves_mainline() ? step.mainline_from : commit};
  for (const Error& error : merge.obstacles) shown.obstacles.push_back({error.what(), error.hint()});
  return shown;
}

std::string merge_lines(const MergedRepository& merge, const MergeReport& report) {
  if (merge.outcome == MergeOutcome::unchanged) {
    return merge.name + (report.kind == MergeKind::merge ? ": nothing to merge\n" : ": up to date\n");
  }
  const std::string files = counted(merge.files.size(), "file");
  std::string text =
      report.dry_run
          ? fmt::format("{}: {} would change on {}\n", merge.name, files, merge.changed_branch)
          : fmt::format("{}: {} changed on {}, now at {:.10}\n", merge.name, files, merge.changed_branch, merge.tip);
  const auto detail = [&](std::string_view label, const Strings& paths) {
    if (!paths.empty()) text += fmt::format("  {}: {}\n", label, some_paths(paths));
  };
  if (report.dry_run) detail("files", merge.files);
  detail(report.dry_run ? "to be committed first" : "committed first", merge.uncommitted);
  detail(report.dry_run ? "conflicts" : "resolved by the mediator", merge.conflicts);
  detail("also changed by the mediator", merge.mediator_changes);
  for (const auto& [message, hint] : merge.obstacles) text += fmt::format("  refused: {}. {}\n", message, hint);
  return text;
}

std::string merge_summary(const MergeReport& report, const std::string& source) {
  const std::string& name = report.direction;
  const std::string cleanup = fmt::format("To clean up, run `banyan direction remove {}`.", name);
  if (report.outcome == MergeOutcome::refused) return "It would be refused. Nothing was changed.";
  if (report.outcome == MergeOutcome::conflicts) return "The conflicts would go to the mediator. Nothing was changed.";
  if (report.outcome == MergeOutcome::clean) return "It would merge cleanly. Nothing was changed.";
  if (report.outcome == MergeOutcome::merged) return fmt::format("Merged {}. {}", name, cleanup);
  if (report.kind == MergeKind::sync) return fmt::format("{} has all that {} has.", name, source);
  return fmt::format("The mainline has all the work of {}. {}", name, cleanup);
}

}  // namespace

MergeReport merge_report(const MergePlan& plan, const MergeHost& host, bool dry_run) {
  MergeReport report{.direction = host.direction.name, .dry_run = dry_run, .kind = plan.kind};
  for (const RepositoryMerge& merge : plan.repositories) {
    report.repositories.push_back(merged_repository(merge, plan.kind, dry_run));
    report.outcome = std::min(report.outcome, report.repositories.back().outcome);
  }
  report.summary = merge_summary(report, host.sources.empty() ? "the mainline" : host.sources.begin()->second.name);
  return report;
}

std::string merge_text(const MergeReport& report) {
  std::string text;
  for (const MergedRepository& merge : report.repositories) text += merge_lines(merge, report);
  if (!report.verified.empty()) text += fmt::format("Verified: {}.\n", join(report.verified, ", "));
  return text + report.summary + '\n';
}

}  // namespace banyan
