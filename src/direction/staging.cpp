#include "direction/staging.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "direction/branches.h"
#include "direction/checkout.h"
#include "direction/ignored_files.h"
#include "direction/note_files.h"

namespace banyan {
namespace {

Checkout direction_checkout(const MergeHost& host, const Worktree& worktree) {
  return {host, host.inside, host.inside.git(worktree.path), worktree.path, worktree.git_dir};
}

bool was_ignored(const MergeStep& step, const std::string& path) {
  return std::ranges::any_of(step.ignored, [&](const std::string& ignored) {
    return ignored.ends_with('/') ? path.starts_with(ignored) : path == ignored;
  });
}

/// Those of a git that was killed along with the daemon or the mediator.
void clear_worktree_locks(const Worktree& worktree) {
  std::error_code missing;
  for (const char* name : {"index.lock", "HEAD.lock", "MERGE_HEAD.lock"}) fs::remove(worktree.git_dir / name, missing);
}

/// An edit to one's own branch is the user's to keep, whatever the merge has come to.
bool branch_was_moved(const MergeHost& host, const MergeStep& step, const std::string& tip) {
  if (tip == step.head) return false;
  host.notice(fmt::format("The branch {} of {} was moved during the merge, so its worktree is left as it is.",
                          step.worktree.branch, step.worktree.name));
  return true;
}

}  // namespace

void describe_worktree(const MergeHost& host, MergeStep& step) {
  const Git git = host.inside.git(step.worktree.path);
  step.index_tree = git_line(git, {"write-tree"});
  step.ignored = ignored_entries(git, {});
}

void keep_staged_versions(const MergeHost& host, const MergeStep& step) {
  if (step.result.empty() || step.index_tree == step.work_tree) return;
  const Git git = host.inside.git(step.worktree.path);
  const std::vector<std::string> edited_since = paths_of(tree_changes(git, step.index_tree, step.work_tree));
  const std::set<std::string> differing(edited_since.begin(), edited_since.end());
  std::vector<TreeChange> staged = tree_changes(git, step.head, step.index_tree);
  std::erase_if(staged,
                [&](const TreeChange& change) { return !change.after.exists() || !differing.contains(change.path); });
  if (staged.empty()) return;
  const std::string commit = temporary_commit(git, step.index_tree, {step.head});
  const std::string ref = "refs/banyan/staged/" + commit.substr(0, 10);
  host.mainline.git(step.worktree.mainline).run({"update-ref", ref, commit});
  host.notice(fmt::format("{} had other versions staged of {}. They are kept as {}.", step.worktree.name,
                          some_paths(paths_of(staged)), ref));
}

void stage_merge(const MergeHost& host, const MergeStep& step) {
  if (step.index_tree != step.work_tree)
    host.inside.git(step.worktree.path).run({"read-tree", "--reset", step.work_tree});
  direction_checkout(host, step.worktree).advance(step.work_tree, step.merged_tree);
}

void stage_conflicts(const MergeHost& host, const MergeStep& step, const std::vector<Conflict>& conflicts) {
  const Git git = host.inside.git(step.worktree.path);
  git.run({"update-ref", "MERGE_HEAD", step.mainline_from});
  std::vector<std::string> lines;
  for (const Conflict& conflict : conflicts) {
    lines.push_back(fmt::format("0 {}\t{}", std::string(step.head.size(), '0'), conflict.path));
    int stage = 1;
    for (const GitEntry& entry : conflict.stages) {
      if (entry.exists()) lines.push_back(fmt::format("{} {} {}\t{}", entry.mode, entry.id, stage, conflict.path));
      ++stage;
    }
  }
  if (!lines.empty()) git.run({"update-index", "-z", "--index-info"}, {.input = nul_separated(lines)});
}

std::vector<TreeChange> changes_since_staging(const MergeHost& host, const MergeStep& step) {
  const Git git = host.inside.git(step.worktree.path);
  std::vector<TreeChange> changes = tree_changes(git, step.merged_tree, snapshot_work(git, step.worktree).tree);
  std::erase_if(changes, [&](const TreeChange& change) {
    if (change.before.is_submodule() || change.after.is_submodule()) return true;
    if (!change.before.exists() && was_ignored(step, change.path)) return true;
    if (!may_hold_note(change.path)) return false;
    const FileContent before = content_of(git, change.before);
    const FileContent after = content_of(git, change.after);
    return before != after && renoted(before, "") == renoted(after, "");
  });
  return changes;
}

void reset_git_state(const MergeHost& host, const MergeStep& step, const std::string& tree) {
  const Git git = host.inside.git(step.worktree.path);
  const std::string branch = branch_ref(step.worktree);
  clear_worktree_locks(step.worktree);
  git.run({"merge", "--quit"});
  git.run({"symbolic-ref", "HEAD", branch});
  if (git.head_commit() != step.head) git.run({"update-ref", "-m", "banyan: after mediation", branch, step.head});
  git.run({"read-tree", "--reset", tree});
}

void restore_direction(const MergeHost& host, const MergeStep& step, bool after_mediator) {
  const Git git = host.inside.git(step.worktree.path);
  const Checkout checkout = direction_checkout(host, step.worktree);
  clear_worktree_locks(step.worktree);
  if (after_mediator) {
    reset_git_state(host, step, step.merged_tree);
  } else if (branch_was_moved(host, step, git.head_commit().value_or(""))) {
    return;
  }
  std::vector<TreeChange> changes = tree_changes(git, step.merged_tree, step.work_tree);
  if (after_mediator) {
    const std::vector<std::string> merged = paths_of(changes);
    for (const TreeChange& change : changes_since_staging(host, step)) {
      // Named as neither side, what stands there is copied first.
      if (std::ranges::find(merged, change.path) == merged.end()) changes.push_back({change.path, {}, change.before});
    }
  }
  checkout.force(changes, ForeignFiles::copy_and_replace);
  git.run({"read-tree", "--reset", step.index_tree});
}

void advance_direction(const MergeHost& host, const MergeStep& step) {
  if (step.result.empty()) return restore_direction(host, step, false);
  const Git git = host.inside.git(step.worktree.path);
  clear_worktree_locks(step.worktree);
  const std::string tip = git.head_commit().value_or("");
  if (tip == step.result || branch_was_moved(host, step, tip)) return;
  git.run({"update-ref", "-m", "banyan: merge", branch_ref(step.worktree), step.result, step.head});
}

}  // namespace banyan
