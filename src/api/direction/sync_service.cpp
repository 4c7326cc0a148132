#include "api/direction/sync_service.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "direction/refs/ref_exchange.h"
#include "direction/start_point.h"
#include "git/trees.h"

namespace banyan {
namespace {

using OthersPushes = std::vector<std::pair<const Worktree*, RemoteBranch>>;

OthersPushes pushed_by_others(const DirectionTarget& target, const std::function<void(const std::string&)>& notice,
                              const std::stop_token& stop) {
  const SandboxPolicy policy = target.mainline.sandbox_policy();
  exchange_refs(target.direction, policy);
  OthersPushes pushed;
  for (const Worktree& tree : target.direction.worktrees) {
    try {
      if (auto found = fetch_teammates_work(target.direction, tree, policy, stop))
        pushed.emplace_back(&tree, std::move(*found));
    } catch (const Error& cause) {
      if (cause.kind() == ErrorKind::cancelled) throw;
      notice(fmt::format("warning: what others may have pushed to {} is left out: {}", tree.branch, cause.what()));
    }
  }
  return pushed;
}

MergeSources as_sources(const OthersPushes& pushed) {
  MergeSources sources;
  for (const auto& [tree, branch] : pushed) sources[tree->path] = {branch.name(), branch.commit};
  return sources;
}

}  // namespace

MergeSources sources_named(const DirectionTarget& target, const std::string& from,
                           const std::function<void(const std::string&)>& notice, const std::stop_token& stop) {
  MergeSources sources;
  for (const Worktree& tree : from.empty() ? std::vector<Worktree>() : target.direction.worktrees) {
    const StartPoint start = find_start_point(target.direction, tree, from, target.mainline.sandbox_policy(), stop);
    if (start.commit.empty() || start.is_stand_in) {
      notice(fmt::format("{} has no {}, so it takes {}.", tree.name, from,
                         start.is_stand_in ? start.upstream.name() : "nothing"));
    }
    if (!start.commit.empty()) sources[tree.path] = {start.name(from), start.commit};
  }
  if (!from.empty() && sources.empty()) throw Error(ErrorKind::not_found, "no project has " + printable(from));
  return sources;
}

MergeReport preview_sync(const DirectionTarget& target, const MergeSources& sources,
                         const std::function<void(const std::string&)>& notice, const std::stop_token& stop) {
  const OthersPushes pushed = pushed_by_others(target, notice, stop);
  for (const auto& [tree, branch] : pushed)
    notice(fmt::format("{} first takes in what was pushed to {}, which is shown here.", tree->name, branch.name()));
  return preview_merge(target, MergeKind::sync, notice, pushed.empty() ? sources : as_sources(pushed));
}

MergeReport carry_out_sync(Sessions& sessions, const DirectionTarget& target, const DirectionLock& lock,
                           const MergeOrder& order, MergeProgress& progress) {
  const SandboxPolicy policy = target.mainline.sandbox_policy();
  const OthersPushes pushed =
      pushed_by_others(target, [&](const std::string& text) { progress.notice(text); }, progress.stop());
  MergeOrder first = order;
  first.sources = as_sources(pushed);
  if (pushed.empty()) return carry_out_merge(sessions, target, lock, order, progress);

  const MergeReport brought = carry_out_merge(sessions, target, lock, first, progress);
  for (const auto& [tree, branch] : pushed) {
    // Only now, since a forced push replaces whatever this ref has seen.
    note_remote_branch(*tree, branch, "fetch", policy);
    progress.notice(fmt::format("{} took in what was pushed to {}.", tree->name, branch.name()));
  }
  MergeReport report = carry_out_merge(sessions, target, lock, order, progress);
  for (std::size_t at = 0; at < report.repositories.size(); ++at) {
    if (report.repositories[at].outcome == MergeOutcome::unchanged) report.repositories[at] = brought.repositories[at];
  }
  report.outcome = MergeOutcome::synced;
  return report;
}

}  // namespace banyan
