#include "direction/workspace_changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/shell.h"
#include "base/text.h"
#include "direction/worktree_git.h"
#include "git/repository.h"
#include "sandbox/git_config.h"
#include "workspace/workspace.h"

namespace banyan {
namespace {

std::string removal_hint(const Direction& direction) {
  return fmt::format("Nothing was changed. Merge what you want of it, then run `banyan direction remove {}`.",
                     shell_word(direction.name));
}

/// Returns the worktree, if its repository is the one that now holds the root.
Worktree* follow_repository(Direction& direction, const Placement& place, const fs::path& new_path) {
  auto innermost_first = std::views::reverse(direction.worktrees);
  const auto tree =
      std::ranges::find_if(innermost_first, [&](const Worktree& each) { return is_within(place.path, each.path); });
  const auto repository = enclosing_repository(new_path);
  if (tree == innermost_first.end() || !repository) return nullptr;
  const fs::path git_dir = repository->common_dir / "worktrees" / tree->git_dir.filename();
  if (trim(read_git_file(git_dir / "locked")) != worktree_lock_reason(direction) ||
      new_path.lexically_relative(repository->work_tree) != place.path.lexically_relative(tree->path)) {
    return nullptr;
  }
  tree->mainline = repository->work_tree;
  tree->common_dir = repository->common_dir;
  tree->git_dir = git_dir;
  return &*tree;
}

}  // namespace

void follow_workspace_change(Directions& directions, const Workspace& before, const Workspace& after) {
  std::vector<Worktree> moved;
  for (Direction& direction : directions.of_workspace(after.id)) {
    bool changed = false;
    for (Placement& place : direction.placements) {
      const SavedRoot* old = before.root_with_id(place.root_id);
      const SavedRoot* root = after.root_with_id(place.root_id);
      if (old == nullptr || (root != nullptr && root->path == old->path)) continue;
      if (place.is_shared()) {
        if (root != nullptr) place.path = place.mainline = root->path;
      } else if (const Worktree* tree = root != nullptr ? follow_repository(direction, place, root->path) : nullptr) {
        place.mainline = root->path;
        moved.push_back(*tree);
      } else {
        throw Error(ErrorKind::refused,
                    fmt::format("the direction {} has a copy of {}{}", direction.name, old->name,
                                root != nullptr ? ", which belongs to the repository at " + old->path.string() : ""),
                    removal_hint(direction));
      }
      changed = true;
    }
    if (changed) directions.save(direction);
  }
  for (const Worktree& tree : moved) {
    if (directory_stands(tree.path)) replace_file(tree.path / ".git", "gitdir: " + tree.git_dir.string() + '\n', 0644);
  }
}

void require_no_directions(const Directions& directions, const Workspace& workspace) {
  const auto all = directions.of_workspace(workspace.id);
  if (all.empty()) return;
  std::vector<std::string> names;
  std::ranges::transform(all, std::back_inserter(names), &Direction::name);
  throw Error(ErrorKind::refused,
              fmt::format("{} still has {}: {}", workspace.name, counted(all.size(), "direction"), join(names, ", ")),
              removal_hint(all.front()));
}

}  // namespace banyan
