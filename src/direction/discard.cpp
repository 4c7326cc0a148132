#include "direction/discard.h"

#include <fmt/format.h>

#include <algorithm>

#include "direction/branches.h"
#include "direction/directions.h"
#include "direction/merge/merge_journal.h"
#include "direction/refs/left_locks.h"
#include "direction/refs/plain_refs.h"
#include "direction/refs/private_git.h"
#include "direction/refs/ref_exchange.h"
#include "direction/registration.h"
#include "direction/trash.h"
#include "direction/worktree_git.h"
#include "git/config.h"
#include "git/repository.h"
#include "git/view/views.h"
#include "sandbox/git_views.h"
#include "workspace/workspace.h"

namespace banyan {
namespace {

/// Such as the upstream that a push has set, which a later branch of that name would take over.
void forget_branch_settings(const Worktree& tree, const SandboxPolicy& policy) {
  const auto is_of_branch = [&](const GitConfigEntry& entry) {
    return entry.key.starts_with("branch.") && entry.subsection == tree.branch;
  };
  if (std::ranges::any_of(parse_git_config(read_git_file(tree.common_dir / "config")), is_of_branch))
    carrying_git(tree, policy).try_run({"config", "--remove-section", "branch." + tree.branch});
}

/// Returns where it is checked out, if that keeps it.
std::string delete_branch(const Direction& direction, const Worktree& tree, const SandboxPolicy& policy,
                          BranchWork work) {
  const Git git = repository_git(policy, tree);
  const std::string ref = branch_ref(tree);
  const std::string tip = commit_in_repository(git, tree, ref);
  if (tip.empty()) return {};
  std::string holder = may_be_checked_out(tree.common_dir, ref) ? holder_of_branch(git, tree.branch) : "";
  if (!holder.empty()) return holder;
  const bool may_be_work = work == BranchWork::unknown && tip != tree.base_commit;
  if (!may_be_work && try_delete_plain_ref(tree.common_dir, ref, tip)) return {};
  const RefUpdate update(policy.directories, tree.common_dir, {ref, recovery_prefix(direction) + "branch"});
  if (may_be_work) git.run({"update-ref", recovery_prefix(direction) + "branch", tip});
  git.run({"update-ref", "-d", ref, tip});
  return {};
}

/// Returns a sentence on what stays, if anything does.
std::string discard_worktree(const Direction& direction, const Worktree& tree, const SandboxPolicy& policy,
                             BranchWork work) {
  if (!repository_at(tree.mainline))
    return fmt::format("{} is no longer at {}, so its branch {} stays.", tree.name, tree.mainline.string(),
                       tree.branch);
  unregister_worktree(direction, tree);
  if (!tree.own_branch) return {};
  // A view that got the branch just before a crash would take it for its own, and bring it back.
  if (work == BranchWork::unknown)
    policy.git.views->exchange_within([&] { return std::vector{tree.common_dir}; }, carrying_git(policy), false);
  if (const std::string holder = delete_branch(direction, tree, policy, work); !holder.empty())
    return fmt::format("{} of {} stays, since it is checked out at {}.", tree.branch, tree.name, holder);
  forget_branch_settings(tree, policy);
  return {};
}

}  // namespace

std::string recovery_prefix(const Direction& direction) {
  std::string name = direction.label();
  std::ranges::replace(name, '.', '-');
  return "refs/banyan/removed/" + name + '/';
}

std::vector<std::string> discard_direction(const DirectionHost& host, const Direction& direction,
                                           const SandboxPolicy& policy, BranchWork work) {
  discard_views(direction, policy);
  std::vector<std::string> notices(direction.worktrees.size());
  direction.for_each_worktree(
      [&](std::size_t at) { notices[at] = discard_worktree(direction, direction.worktrees[at], policy, work); });
  std::erase(notices, "");
  if (directory_stands(direction.directory)) host.trash.put(direction.directory);
  fs::remove_all(merge_directory(policy.directories, direction.id));
  Directions(host.database).forget(direction.id);
  return notices;
}

}  // namespace banyan
