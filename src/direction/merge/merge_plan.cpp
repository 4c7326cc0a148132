#include "direction/merge/merge_plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/shell.h"
#include "base/text.h"
#include "direction/branches.h"
#include "direction/carry/record.h"
#include "direction/merge/checkout.h"
#include "direction/merge/landing.h"
#include "direction/merge/submodule_commits.h"
#include "git/head_file.h"
#include "git/linked_parts.h"

namespace banyan {
namespace {

Error worktree_refusal(const MergeHost& host, const Worktree& worktree, const std::string& problem,
                       const std::string& remedy) {
  return {ErrorKind::refused, fmt::format("in {}, {} {}", host.direction.name, worktree.name, problem),
          fmt::format("{} in {}, then try again.", remedy, worktree.path.string())};
}

/// Returns its status.
RepositoryStatus require_worktree_at_rest(const MergeHost& host, const Worktree& worktree, const Git& git) {
  if (const std::string operation = unfinished_git_operation(worktree.git_dir); !operation.empty()) {
    throw worktree_refusal(host, worktree, "is in the middle of " + operation, "Finish or abort it");
  }
  IndexHold::require_free(worktree.git_dir);
  RepositoryStatus status = host.inside.status(worktree.path);
  if (const std::string& branch = status.branch; branch != worktree.branch) {
    // In the sandbox, since the user's own git does not see a branch that was made there.
    const std::string work = branch.empty() ? git_line(git, {"rev-parse", "--short", "HEAD"}) : branch;
    throw worktree_refusal(host, worktree, branch.empty() ? "has a detached HEAD" : "is on the branch " + branch,
                           fmt::format("Run `banyan run -- git switch {}` and `banyan run -- git merge {}`",
                                       shell_word(worktree.branch), shell_word(work)));
  }
  if (std::ranges::count(status.entries, FileState::conflicted, &StatusEntry::unstaged) > 0) {
    throw worktree_refusal(host, worktree, "has unresolved conflicts", "Resolve them and run `git add`");
  }
  if (std::ranges::count(status.entries, FileState::untracked, &StatusEntry::unstaged) > 0)
    require_excludes_in_sight(git, worktree.common_dir);
  return status;
}

/// The base branch, or what the mainline is on if there never was one or it has gone.
void find_target(const MergeHost& host, MergeStep& step) {
  const Worktree& worktree = step.worktree;
  if (!host.sources.empty()) {
    const auto source = host.sources.find(worktree.path);
    step.target_branch = source != host.sources.end() ? source->second.name : worktree.branch;
    step.mainline_from = source != host.sources.end() ? source->second.commit : step.head;
    return;
  }
  const Git git = host.mainline.git(worktree.mainline);
  step.target_branch = worktree.base_branch;
  host.mainline.carry_out();
  step.mainline_from = ref_from_files(worktree.common_dir, "refs/heads/" + step.target_branch).value_or("");
  if (!step.mainline_from.empty()) return;
  if (!step.target_branch.empty()) step.mainline_from = branch_tip(git, step.target_branch);
  if (!step.mainline_from.empty()) return;
  step.target_branch = current_branch(git);
  step.mainline_from = git_line(git, {"rev-parse", "--verify", "HEAD^{commit}"});
  if (worktree.base_branch.empty() || step.target_branch.empty()) return;
  host.notice(fmt::format("{} no longer has the branch {}, so {} stands for its mainline.", worktree.name,
                          worktree.base_branch, step.target_branch));
}

void require_work_committable(const MergeHost& host, const RepositoryMerge& merge, const Git& git) {
  const Worktree& worktree = merge.step.worktree;
  for (const std::string& folder : merge.work.left_out) {
    const std::string path = folder.substr(0, folder.size() - 1);
    if (tree_entry(git, merge.work.tree, path).is_submodule()) {
      throw worktree_refusal(host, worktree, "has uncommitted changes inside the submodule " + path, "Commit them");
    }
    host.notice(fmt::format("warning: {} in {} is a repository of its own, and is not merged.", path, worktree.name));
  }
}

void try_repository(const MergeHost& host, const Git& git, MergeKind kind, RepositoryMerge& merge) {
  MergeStep& step = merge.step;
  const Worktree& worktree = step.worktree;
  const std::string mainline_tree = tree_of(git, step.mainline_from);
  const bool merging = kind == MergeKind::merge;
  merge.trial =
      try_merge(git, worktree, merge.work.commit, step.mainline_from, merging ? Receiver::target : Receiver::work);
  if (!merge.trial.clean && is_merged_into(git, worktree, merge.work.commit, step.mainline_from)) {
    merge.trial = {.tree = mainline_tree};
  }
  step.merged_tree = merge.trial.tree;
  const auto to_mainline = tree_changes(git, mainline_tree, step.merged_tree);
  const auto to_direction = tree_changes(git, step.work_tree, step.merged_tree);
  merge.needed =
      merging ? !merge.trial.clean || !to_mainline.empty() : !is_ancestor(git, step.mainline_from, step.head);
  merge.files = paths_of(merging ? to_mainline : to_direction);

  try {
    if (merging && merge.needed) {
      require_mainline_ready(host, step, step.merged_tree);
      require_submodules_reachable(host, worktree, to_mainline);
    }
    const Checkout checkout(host, host.inside, git, worktree.path, worktree.git_dir);
    if (const auto edits = checkout.unwatched_edits(to_direction); !edits.empty()) {
      throw worktree_refusal(
          host, worktree,
          "has edits that git is told to overlook, and that the mainline's would overwrite: " + some_paths(edits),
          "Clear their assume-unchanged or skip-worktree marks");
    }
    auto files = checkout.files_in_the_way(to_direction);
    std::erase_if(files, std::bind_front(&CarriedContents::is_as_carried, CarriedContents(worktree)));
    if (!files.empty()) {
      throw worktree_refusal(host, worktree,
                             "has ignored files that the mainline's would overwrite: " + some_paths(files),
                             "Move them away");
    }
  } catch (const Error& obstacle) {
    merge.obstacles.push_back(obstacle);
  }
}

RepositoryMerge plan_repository(const MergeHost& host, const Worktree& worktree, MergeKind kind) {
  const Git git = host.inside.git(worktree.path);
  const RepositoryStatus status = require_worktree_at_rest(host, worktree, git);
  RepositoryMerge merge;
  merge.step.worktree = worktree;
  merge.work = snapshot_work(git, worktree, status);
  merge.step.head = merge.work.head;
  merge.step.work_tree = merge.work.tree;
  // A status may be told to leave submodules out.
  const auto is_staged = [](const StatusEntry& entry) { return entry.staged != FileState::unchanged; };
  if (std::ranges::none_of(status.entries, is_staged) && !entry_exists(worktree.path / ".gitmodules"))
    merge.step.index_tree = tree_of(git, status.head);
  find_target(host, merge.step);
  try {
    if (kind == MergeKind::merge) require_work_committable(host, merge, git);
  } catch (const Error& obstacle) {
    merge.obstacles.push_back(obstacle);
  }
  try_repository(host, git, kind, merge);
  return merge;
}

}  // namespace

bool MergePlan::needed() const { return std::ranges::any_of(repositories, &RepositoryMerge::needed); }

bool MergePlan::has_conflicts() const {
  return std::ranges::any_of(repositories, [](const RepositoryMerge& merge) { return !merge.trial.clean; });
}

std::optional<Error> MergePlan::refusal() const {
  std::vector<std::string> problems;
  std::vector<std::string> remedies;
  for (const RepositoryMerge& merge : repositories) {
    for (const Error& obstacle : merge.obstacles) {
      problems.emplace_back(obstacle.what());
      remedies.push_back(obstacle.hint());
    }
  }
  if (problems.empty()) return std::nullopt;
  return Error(ErrorKind::refused, join(problems, "; "), "Nothing was changed. " + join(remedies, " "));
}

MergePlan plan_merge(const MergeHost& host, MergeKind kind) {
  MergePlan plan{kind};
  const std::vector<Worktree>& worktrees = host.direction.worktrees;
  plan.repositories.resize(worktrees.size());
  host.direction.for_each_worktree(
      [&](std::size_t at) { plan.repositories[at] = plan_repository(host, worktrees[at], kind); });
  return plan;
}

void replace_work(const MergeHost& host, MergeKind kind, RepositoryMerge& merge, const std::string& tree) {
  const Git git = host.inside.git(merge.step.worktree.path);
  WorkSnapshot& work = merge.work;
  work.tree = tree;
  work.files = paths_of(tree_changes(git, work.head, tree));
  work.commit = work.files.empty() ? work.head : temporary_commit(git, tree, {work.head});
  try_repository(host, git, kind, merge);
}

}  // namespace banyan
