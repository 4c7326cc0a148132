#include "direction/discard.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "direction/branches.h"
#include "direction/merge/merge_journal.h"
#include "direction/refs/left_locks.h"
#include "direction/refs/ref_exchange.h"
#include "direction/worktree_git.h"
#include "git/config.h"
#include "git/repository.h"
#include "os/delete_tree.h"
#include "workspace/workspace.h"

namespace banyan {
namespace {

/// Goes by the lock and not by the recorded path, which git may since have given to another worktree.
void unregister_worktree(const Direction& direction, const Worktree& tree) {
  std::error_code error;
  std::vector<fs::path> registered;
  for (const auto& entry : fs::directory_iterator(tree.common_dir / "worktrees", error)) {
    if (trim(read_git_file(entry.path() / "locked")) == worktree_lock_reason(direction) ||
        trim(read_git_file(entry.path() / "gitdir")) == (tree.path / ".git").native()) {
      registered.push_back(entry.path());
    }
  }
  for (const fs::path& git_dir : registered) {
    if (!directory_stands(git_dir)) continue;
    // What identifies it goes last.
    for (const fs::path& part : std::vector<fs::path>(fs::directory_iterator(git_dir), {})) {
      if (part.filename() != "locked") fs::remove_all(part);
    }
    fs::remove_all(git_dir);
  }
}

/// Returns where it is checked out, if that keeps it.
std::string delete_branch(const Direction& direction, const Worktree& tree, const Git& git, BranchWork work) {
  const std::string tip = branch_tip(git, tree.branch);
  if (tip.empty()) return {};
  std::string holder = holder_of_branch(git, tree.branch);
  if (!holder.empty()) return holder;
  if (work == BranchWork::unknown && tip != tree.base_commit) {
    git.run({"update-ref", recovery_prefix(direction) + "branch", tip});
  }
  git.run({"update-ref", "-d", branch_ref(tree), tip});
  return {};
}

}  // namespace

std::string recovery_prefix(const Direction& direction) {
  std::string name = direction.directory.filename();
  std::ranges::replace(name, '.', '-');
  return "refs/banyan/removed/" + name + '/';
}

std::vector<std::string> discard_direction(Directions& directions, const Direction& direction,
                                           const SandboxPolicy& policy, BranchWork work) {
  std::vector<std::string> notices;
  discard_views(direction, policy);
  for (const Worktree& tree : direction.worktrees) {
    if (!repository_at(tree.mainline)) {
      notices.push_back(fmt::format("{} is no longer at {}, so its branch {} stays.", tree.name, tree.mainline.string(),
                                    tree.branch));
      continue;
    }
    unregister_worktree(direction, tree);
    if (!tree.own_branch) continue;
    const RefUpdate update(policy.directories, tree.common_dir,
                           {branch_ref(tree), recovery_prefix(direction) + "branch"});
    const std::string holder = delete_branch(direction, tree, repository_git(policy, tree), work);
    if (!holder.empty()) {
      notices.push_back(fmt::format("{} of {} stays, since it is checked out at {}.", tree.branch, tree.name, holder));
    }
  }
  if (directory_stands(direction.directory)) delete_tree(direction.directory);
  fs::remove_all(merge_directory(policy.directories, direction.id));
  directions.forget(direction.id);
  return notices;
}

}  // namespace banyan
