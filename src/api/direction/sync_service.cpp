#include "api/direction/sync_service.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "direction/refs/ref_exchange.h"
#include "direction/start_point.h"
#include "git/trees.h"

namespace banyan {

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

MergeReport carry_out_sync(Sessions& sessions, const DirectionTarget& target, const DirectionLock& lock,
                           const MergeOrder& order, MergeProgress& progress) {
  const Direction& direction = target.direction;
  const SandboxPolicy policy = target.mainline.sandbox_policy();
  exchange_refs(direction, policy);
  MergeOrder first = order;
  first.sources.clear();
  std::vector<std::pair<const Worktree*, RemoteBranch>> pushed;
  for (const Worktree& tree : direction.worktrees) {
    try {
      const auto found = fetch_teammates_work(direction, tree, policy, progress.stop());
      if (!found) continue;
      pushed.emplace_back(&tree, *found);
      first.sources[tree.path] = {found->name(), found->commit};
    } catch (const Error& cause) {
      if (cause.kind() == ErrorKind::cancelled) throw;
      progress.notice(
          fmt::format("warning: what others may have pushed to {} is left out: {}", tree.branch, cause.what()));
    }
  }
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
