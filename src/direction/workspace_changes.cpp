#include "direction/workspace_changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "base/error.h"
#include "base/shell.h"
#include "base/text.h"
#include "direction/refs/ref_files.h"
#include "direction/worktree_git.h"
#include "git/config.h"
#include "git/repository.h"
#include "sandbox/mount_table.h"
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

std::string quoted_config_value(const std::string& value) {
  std::string text = "\"";
  for (const char c : value) text += c == '\n' ? "\\n" : c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return text + '"';
}

/// A submodule and its git directory name each other by relative paths. An agent can have written both, so no link is
/// followed, and only a place in the worktree is believed.
void reconnect_submodule(const Worktree& tree, const fs::path& git_dir, const fs::path& old_git_dir) {
  const Fd directory = try_open_canonical(git_dir);
  const std::string config = read_beneath(directory, "config");
  for (const auto& [key, value, subsection] : parse_git_config(config)) {
    const fs::path path = normal_path(old_git_dir / value);
    if (key != "core.worktree" || path == tree.path || !is_within(path, tree.path)) continue;
    if (const Fd files = try_open_canonical(path); files && read_beneath(files, ".git").starts_with("gitdir:")) {
      LockedGitFile(files, ".git").commit("gitdir: " + git_dir.lexically_relative(path).string() + '\n');
    }
    std::string rewritten;
    for (const std::string_view line : split(config, '\n')) {
      rewritten += trim(line).starts_with("worktree =")
                       ? "\tworktree = " + quoted_config_value(path.lexically_relative(git_dir))
                       : std::string(line);
      rewritten += '\n';
    }
    LockedGitFile(directory, "config").commit(rewritten);
  }
}

/// A submodule's name can have slashes, and it can have submodules of its own.
void reconnect_submodules(const Worktree& tree, const fs::path& folder, const fs::path& old_folder) {
  if (!directory_stands(folder)) return;
  if (entry_type(folder / "HEAD") == fs::file_type::regular) {
    reconnect_submodule(tree, folder, old_folder);
    return reconnect_submodules(tree, folder / "modules", old_folder / "modules");
  }
  for (const fs::path& inner : entries_of_type(folder, fs::file_type::directory)) {
    reconnect_submodules(tree, inner, old_folder / inner.filename());
  }
}

}  // namespace

DirectionMoves plan_direction_moves(const Directions& directions, const Workspace& before, const Workspace& after) {
  DirectionMoves moves;
  for (Direction& direction : directions.of_workspace(after.id)) {
    const std::vector<Worktree> old_trees = direction.worktrees;
    bool changed = false;
    for (Placement& place : direction.placements) {
      const SavedRoot* old = before.root_with_id(place.root_id);
      const SavedRoot* root = after.root_with_id(place.root_id);
      if (old == nullptr || (root != nullptr && root->path == old->path)) continue;
      // The mainline is the root itself, or for a bare repository's folder a worktree in it.
      const fs::path mainline =
          root != nullptr ? normal_path(root->path / place.mainline.lexically_relative(old->path)) : fs::path();
      if (place.is_shared()) {
        if (root != nullptr) place.path = place.mainline = root->path;
      } else if (const Worktree* tree = root != nullptr ? follow_repository(direction, place, mainline) : nullptr) {
        place.mainline = mainline;
        moves.worktrees[std::ranges::find(old_trees, tree->path, &Worktree::path)->git_dir] = *tree;
      } else {
        throw Error(ErrorKind::refused,
                    fmt::format("the direction {} has a copy of {}{}", direction.name, old->name,
                                root != nullptr ? ", which belongs to the repository at " + old->path.string() : ""),
                    removal_hint(direction));
      }
      changed = true;
    }
    if (changed) moves.directions.push_back(std::move(direction));
  }
  return moves;
}

void save_direction_moves(Directions& directions, const DirectionMoves& moves) {
  for (const Direction& moved : moves.directions) {
    // It may have become ready, or been removed, since the plan.
    auto direction = directions.with_id(moved.id);
    if (!direction) continue;
    direction->worktrees = moved.worktrees;
    direction->placements = moved.placements;
    directions.save(*direction);
  }
}

void reconnect_worktrees(const DirectionMoves& moves) {
  for (const auto& [old_git_dir, tree] : moves.worktrees) {
    if (!directory_stands(tree.path)) continue;
    replace_file(tree.path / ".git", "gitdir: " + tree.git_dir.string() + '\n', 0644);
    reconnect_submodules(tree, tree.git_dir / "modules", old_git_dir / "modules");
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
