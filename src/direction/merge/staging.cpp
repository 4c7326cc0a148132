#include "direction/merge/staging.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "direction/branches.h"
#include "direction/merge/checkout.h"
#include "direction/merge/index_hold.h"
#include "direction/merge/take_back.h"
#include "direction/note_files.h"
#include "direction/refs/left_locks.h"
#include "direction/refs/plain_refs.h"
#include "direction/refs/ref_files.h"

namespace banyan {
namespace {

void change_index(const MergeHost& host, const Worktree& worktree, const std::function<void(const Git&)>& work) {
  IndexHold(worktree.git_dir).change(host.inside.git(worktree.path), work);
}

bool was_ignored(const MergeStep& step, const std::string& path) {
  return std::ranges::any_of(step.ignored, [&](const std::string& ignored) {
    return ignored.ends_with('/') ? path.starts_with(ignored) : path == ignored;
  });
}

}  // namespace

void keep_staged_versions(const MergeHost& host, const MergeStep& step) {
  if (step.result.empty() || step.index_tree == step.work_tree) return;
  const Git git = host.inside.git(step.worktree.path);
  if (step.index_tree == tree_of(git, step.head)) return;
  const std::vector<std::string> edited_since = paths_of(tree_changes(git, step.index_tree, step.work_tree));
  const std::set<std::string> differing(edited_since.begin(), edited_since.end());
  std::vector<TreeChange> staged = tree_changes(git, step.head, step.index_tree);
  std::erase_if(staged,
                [&](const TreeChange& change) { return !change.after.exists() || !differing.contains(change.path); });
  if (staged.empty()) return;
  const std::string commit = temporary_commit(git, step.index_tree, {step.head});
  const std::string ref = "refs/banyan/staged/" + commit.substr(0, 10);
  const RefUpdate update(host.directories, step.worktree.common_dir, {ref});
  host.mainline.git(step.worktree.mainline).run({"update-ref", ref, commit});
  host.notice(fmt::format("{} had other versions staged of {}. They are kept as {}.", step.worktree.name,
                          some_paths(paths_of(staged)), ref));
}

void stage_merge(const MergeHost& host, const MergeStep& step) {
  if (!step.changes_direction()) return;
  const Worktree& worktree = step.worktree;
  const Git inside = host.inside.git(worktree.path);
  const std::vector<TreeChange> changes = tree_changes(inside, step.work_tree, step.merged_tree);
  IndexHold(worktree.git_dir)
      .change_part(inside, worktree.path, tree_changes(inside, step.index_tree, step.work_tree), changes,
                   [&](const Git& git) {
                     Checkout(host, host.inside, git, worktree.path, worktree.git_dir)
                         .advance(step.work_tree, step.merged_tree, changes);
                   });
}

void stage_conflicts(const MergeHost& host, const MergeStep& step, const std::vector<Conflict>& conflicts) {
  // A plain file whatever keeps the refs, and one that `update-ref` refuses to write.
  LockedGitFile(open_canonical(step.worktree.git_dir), "MERGE_HEAD").commit(step.mainline_from + '\n');
  std::vector<std::string> lines;
  for (const Conflict& conflict : conflicts) {
    lines.push_back(fmt::format("0 {}\t{}", std::string(step.head.size(), '0'), conflict.path));
    int stage = 1;
    for (const GitEntry& entry : conflict.stages) {
      if (entry.exists()) lines.push_back(fmt::format("{} {} {}\t{}", entry.mode, entry.id, stage, conflict.path));
      ++stage;
    }
  }
  if (lines.empty()) return;
  change_index(host, step.worktree, [&](const Git& git) {
    git.run({"update-index", "-z", "--index-info"}, {.input = nul_separated(lines)});
  });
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

void restage_git_state(const MergeHost& host, const MergeStep& step) {
  if (user_has_moved(host, step, Changes::the_merges)) throw branch_moved_meanwhile(step);
  restore_head(host, step);
  const ProcessResult differs =
      host.inside.git(step.worktree.path)
          .try_run({"diff-index", "--cached", "--quiet", "--ignore-submodules=none", step.merged_tree, "--"});
  if (differs.status == 0) return;
  change_index(host, step.worktree, [&](const Git& git) { git.run({"read-tree", "--reset", step.merged_tree}); });
}

Error branch_moved_meanwhile(const MergeStep& step) {
  return {ErrorKind::refused, fmt::format("the direction's branch in {} moved meanwhile", step.worktree.name)};
}

void advance_direction(const MergeHost& host, const MergeStep& step) {
  const Worktree& worktree = step.worktree;
  // In the repository itself, since a failure to carry the branch out of the sandbox would go unseen here.
  if (try_move_plain_ref(worktree.common_dir,
                         {branch_ref(worktree), step.head, step.result, "banyan: merge", worktree.git_dir}))
    return;
  const Git git = host.mainline.git(worktree.mainline);
  const RefUpdate update(host.directories, worktree.common_dir, {branch_ref(worktree)});
  const ProcessResult moved = git.try_run({"-c", "core.filesRefLockTimeout=1000", "update-ref", "-m", "banyan: merge",
                                           branch_ref(worktree), step.result, step.head});
  const std::string tip = moved.status == 0 ? step.result : branch_tip(git, worktree.branch);
  if (tip == step.result) return;
  if (tip == step.head) git.require_success(moved, {});
  host.notice(fmt::format("warning: the branch {} of {} was moved meanwhile, so it does not follow to {:.10}.",
                          worktree.branch, worktree.name, step.result));
}

}  // namespace banyan
