#include "direction/refs/ref_exchange.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "direction/branches.h"
#include "direction/refs/private_git.h"
#include "git/view/views.h"
#include "os/delete_tree.h"
#include "sandbox/git_views.h"

namespace banyan {
namespace {

GitView git_view_of(const Direction& direction, const Worktree& tree, const Directories& directories) {
  return {.work_tree = tree.path,
          .mainline = tree.mainline,
          .common_dir = tree.common_dir,
          .git_dir = tree.git_dir,
          .private_dir = view_directory(direction, tree, directories) / "git",
          .name = tree.name,
          .branch = branch_ref(tree),
          .base_branch = "refs/heads/" + tree.base_branch};
}

ViewLayout view_layout_of(const Direction& direction, const Worktree& tree, const Directories& directories) {
  SandboxPolicy policy;
  policy.directories = directories;
  policy.direction = layout_of(direction, directories);
  return view_layout(policy, git_view_of(direction, tree, directories));
}

}  // namespace

void exchange_refs(const Direction& direction, const SandboxPolicy& policy) {
  std::vector<std::string> failures(direction.worktrees.size());
  direction.for_each_worktree([&](std::size_t at) {
    const Worktree& tree = direction.worktrees[at];
    const ViewLayout layout = view_layout_of(direction, tree, policy.directories);
    if (!entry_exists(tree.git_dir) || !entry_exists(layout.inside())) return;
    std::string cause;
    try {
      cause = policy.git.views->exchange(layout, carrying_git(policy), true);
    } catch (const Error& error) {
      cause = error.what();
    }
    if (cause.empty()) return;
    failures[at] = fmt::format("the refs of {} in {} could not be exchanged with its repository: {}", tree.name,
                               direction.name, cause);
  });
  std::erase(failures, "");
  if (failures.empty()) return;
  throw Error(ErrorKind::failed, join(failures, "; "),
              "The direction keeps its commits, and each command tries again.");
}

DirectionLayout layout_of(const Direction& direction, const Directories& directories) {
  DirectionLayout layout{direction.directory, direction.id, direction.port};
  for (const Worktree& tree : direction.worktrees) layout.views.push_back(git_view_of(direction, tree, directories));
  return layout;
}

std::string departure_from_branch(const Worktree& tree) {
  const Fd git_dir = try_open_canonical(tree.git_dir);
  if (!git_dir) return "has lost its git directory";
  if (try_status(git_dir, "rebase-merge") || try_status(git_dir, "rebase-apply")) return "is in the middle of a rebase";
  const std::string head = head_of(tree.git_dir, tree.common_dir);
  if (head == "ref: " + branch_ref(tree)) return {};
  if (!head.starts_with("ref: refs/heads/")) return "has left its branch " + tree.branch;
  return fmt::format("is on the branch {} instead of {}", printable(utf8_prefix(head.substr(16), 200)), tree.branch);
}

std::vector<PrivateRef> private_refs(const Direction& direction, const Worktree& tree, const Directories& directories) {
  return private_refs(view_layout_of(direction, tree, directories));
}

bool was_moved_inside(const Direction& direction, const Worktree& tree, const Directories& directories,
                      const std::string& tip) {
  return was_carried_to(view_layout_of(direction, tree, directories), tip);
}

void discard_views(const Direction& direction, const SandboxPolicy& policy) {
  direction.for_each_worktree([&](std::size_t at) {
    const ViewLayout layout = view_layout_of(direction, direction.worktrees[at], policy.directories);
    policy.git.views->forget(layout);
    if (entry_exists(layout.inside())) release_private_refs(layout);
    delete_tree(layout.state);
  });
  delete_tree(views_directory(direction, policy.directories));
}

}  // namespace banyan
