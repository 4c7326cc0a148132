#include "direction/merge/taken_changes.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "direction/carry/installations.h"
#include "direction/ignored_files.h"
#include "direction/merge/checkout.h"
#include "direction/merge/index_hold.h"
#include "direction/merge/landing.h"
#include "direction/merge/staging.h"
#include "direction/merge/trial_merge.h"
#include "git/repository.h"

namespace banyan {
namespace {

/// Without the submodules, and the local files of which a direction has its own copies.
RepositoryStatus movable_part(const MergeHost& host, const Worktree& tree, RepositoryStatus status) {
  const std::set<std::string> carried = carried_files(tree);
  const Scope& scope = host.mainline.boundary.scope();
  std::erase_if(status.entries, [&](const StatusEntry& entry) {
    if (entry.unstaged == FileState::untracked && carried.contains(entry.path)) return true;
    if (entry.unstaged == FileState::untracked && is_installation(tree.mainline / *fs::path(entry.path).begin()))
      return true;
    const fs::path path = normal_path(tree.mainline / entry.path);
    if (const Root* root = scope.owner(path); root == nullptr || !root->writable) return true;
    if (!entry_exists(path / ".git")) return false;
    host.notice(fmt::format("{} in {} is a repository of its own, and its changes stay.", entry.path, tree.name));
    return true;
  });
  return status;
}

std::optional<TakenChanges> copy_changes(const MergeHost& host, const Worktree& tree) {
  Worktree mainline = tree;
  mainline.path = tree.mainline;
  mainline.git_dir = repository_at(tree.mainline).value().git_dir;
  const RepositoryStatus status = movable_part(host, tree, host.mainline.status(mainline.path));
  if (status.entries.empty()) return std::nullopt;
  if (!unfinished_git_operation(mainline.git_dir).empty() ||
      std::ranges::count(status.entries, FileState::conflicted, &StatusEntry::unstaged) > 0) {
    throw Error(ErrorKind::refused, fmt::format("{} has conflicts or an unfinished git operation", tree.name),
                "Finish or abort that first, or leave out --take-changes.");
  }
  const Git outside = host.mainline.git(mainline.path);
  const WorkSnapshot work = snapshot_work(outside, mainline, status);
  if (work.files.empty()) return std::nullopt;

  const Git inside = host.inside.git(tree.path);
  const std::string start = inside.head_commit().value();
  const std::string start_tree = tree_of(inside, start);
  // As a child of the mainline's commit, so that the merge brings the uncommitted work alone.
  const TrialMerge trial = try_merge(inside, tree, temporary_commit(inside, start_tree, {work.head}), work.commit);
  if (!trial.clean) {
    throw Error(ErrorKind::refused,
                fmt::format("the uncommitted changes of {} conflict with where the direction starts: {}", tree.name,
                            some_paths(trial.conflicted_paths())),
                "Nothing was moved. Take them without --from and --branch, and then run `banyan direction sync`.");
  }
  stage_merge(host, {.worktree = tree, .index_tree = start_tree, .work_tree = start_tree, .merged_tree = trial.tree});
  const std::string staged = start == work.head ? ScratchIndex(outside, mainline.git_dir).write_tree() : start_tree;
  IndexHold(tree.git_dir).change(inside, [&](const Git& git) { git.run({"read-tree", "--reset", staged}); });
  return TakenChanges{mainline, tree_of(outside, work.head), work.tree, work.files.size()};
}

}  // namespace

std::vector<TakenChanges> copy_mainline_changes(const MergeHost& host) {
  std::vector<TakenChanges> taken;
  for (const Worktree& tree : host.direction.worktrees) {
    if (auto changes = copy_changes(host, tree)) taken.push_back(std::move(*changes));
  }
  return taken;
}

void clear_mainline_changes(const MergeHost& host, const TakenChanges& taken) {
  const Worktree& tree = taken.mainline;
  IndexHold(tree.git_dir).change(host.mainline.git(tree.path), [&](const Git& git) {
    set_index_entries(git, entries_after(tree_changes(git, taken.head_tree, taken.work_tree)));
    Checkout(host, host.mainline, git, tree.path, tree.git_dir)
        .advance(taken.work_tree, taken.head_tree, tree_changes(git, taken.work_tree, taken.head_tree));
  });
}

}  // namespace banyan
