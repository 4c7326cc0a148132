#include "direction/merge/mainline_update.h"

#include <fmt/format.h>

#include "base/mapped.h"
#include "direction/branches.h"
#include "direction/merge/landing.h"
#include "direction/merge/merge.h"
#include "direction/merge/merge_ending.h"
#include "direction/merge/take_back.h"
#include "direction/merge/trial_merge.h"

namespace banyan {
namespace {

/// One that leaves the direction as it is, so that a merge's journal and its recovery serve.
MergeStep updating_step(const MergeHost& host, const Worktree& tree) {
  const WorkSnapshot work = snapshot_work(host.inside.git(tree.path), tree, host.inside.status(tree.path));
  const Git git = host.mainline.git(tree.mainline);
  MergeStep step{.worktree = tree, .head = work.head, .work_tree = work.tree, .merged_tree = work.tree};
  step.target_branch = current_branch(git);
  step.mainline_from = commit_at(git, "HEAD");
  const auto source = host.sources.find(tree.path);
  if (source == host.sources.end()) return step;
  const auto& [name, commit] = source->second;
  if (step.target_branch != tree.base_branch) {
    host.notice(fmt::format("The mainline of {} is not on {}, and stays as it is.", tree.name, tree.base_branch));
  } else if (is_ancestor(git, commit, step.mainline_from)) {
    return step;
  } else if (!is_ancestor(git, step.mainline_from, commit)) {
    host.notice(fmt::format("The mainline of {} has commits that {} lacks, and stays as it is.", tree.name, name));
  } else {
    step.mainline_to = commit;
  }
  return step;
}

}  // namespace

std::vector<std::string> update_mainlines(const MergeHost& host, const std::stop_token& stop) {
  const auto lock =
      host.merging.lock(mapped(host.direction.worktrees, &Worktree::common_dir), RootLocks::Use::alone, stop);
  require_repositories_settled(host);
  MergeEntry entry{host.direction.id, MergePhase::staging, host.sandboxed, MergeKind::merge};
  std::vector<std::string> moving;
  for (const Worktree& tree : host.direction.worktrees) {
    const MergeStep& step = entry.steps.emplace_back(updating_step(host, tree));
    if (!step.moves_mainline()) continue;
    require_mainline_ready(host, step, step.mainline_to);
    moving.push_back(tree.name);
  }
  if (moving.empty()) return moving;

  save_direction(host, entry);
  std::shared_ptr<void> turn;
  try {
    const std::vector<MergeStep> steps = entry.steps;
    const Landing landing(host, steps);
    landing.require_ready();
    turn = host.mainline.begin_turn(entry.kind);
    MergeJournal(host.database).record(entry, MergePhase::landing);
    landing.advance();
  } catch (const std::exception&) {
    take_back(host, entry, Changes::mixed);
    throw;
  }
  turn.reset();
  close_merge(host, entry);
  return moving;
}

}  // namespace banyan
