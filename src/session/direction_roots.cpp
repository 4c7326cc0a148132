// The part of ScopeBuilder that moves a scope into a direction.
#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "git/repository.h"
#include "session/scope_builder.h"

namespace banyan {
namespace {

/// Where the direction has a copy of a directory of the mainline; empty if the directory is in none of its
/// repositories.
fs::path copy_of_directory(const Direction& direction, const fs::path& path) {
  const auto repository = enclosing_repository(path);
  if (!repository) return {};
  const auto tree = std::ranges::find(direction.worktrees, repository->work_tree, &Worktree::mainline);
  if (tree == direction.worktrees.end()) return {};
  return normal_path(tree->path / path.lexically_relative(tree->mainline));
}

void move_root(Root& root, const fs::path& copy) {
  root.mainline_path = root.path;
  root.path = root.spelling = copy;
}

}  // namespace

void ScopeBuilder::enter(const Direction& direction) {
  direction_ = direction;
  record_.direction_id = direction.id;
  record_.direction_name = direction.name;
  for (Root& root : record_.scope.roots) {
    const Placement* place = direction.placement_of(root.project_id);
    if (place == nullptr) {
      root.writable = false;
      // One repository is seen at one commit.
      const fs::path copy = copy_of_directory(direction, root.path);
      if (!copy.empty() && directory_stands(copy)) move_root(root, copy);
    } else if (!place->is_shared()) {
      move_root(root, place->path);
      root.mainline_path = place->mainline;
    } else if (root.writable) {
      warn_(fmt::format("{} has no git, so all directions share it: edits there can collide.", root.name));
    }
  }
}

fs::path ScopeBuilder::place_added_directory(const fs::path& spelling) const {
  if (!direction_) return spelling;
  const fs::path path = root_directory(spelling);
  fs::path copy = copy_of_directory(*direction_, path);
  if (copy.empty()) return spelling;
  if (!directory_stands(copy)) {
    throw Error(
        ErrorKind::refused,
        fmt::format("{} is in the mainline, which the direction {} cannot reach", path.string(), direction_->name),
        fmt::format("The matching path is {}. Create that directory first.", copy.string()));
  }
  warn_(fmt::format("{} is in the mainline, so its copy is added: {}", path.string(), copy.string()));
  return copy;
}

void ScopeBuilder::refuse_other_direction(const fs::path& path) const {
  if (!direction_ || !is_within(path, direction_->directory)) directions_.refuse_as_root(path);
}

void ScopeBuilder::add_worktree_roots() {
  if (!direction_) return;
  auto& roots = record_.scope.roots;
  for (const Worktree& tree : direction_->worktrees) {
    const bool in_use = std::ranges::any_of(roots, [&](const Root& root) { return is_within(root.path, tree.path); });
    if (in_use && directory_stands(tree.path) && std::ranges::find(roots, tree.path, &Root::path) == roots.end()) {
      add_root(RootKind::repository, tree.path, false);
    }
    for (Root& root : roots) {
      if (!root.mainline_path.empty() || !is_within(root.path, tree.path)) continue;
      root.mainline_path = normal_path(tree.mainline / root.path.lexically_relative(tree.path));
    }
  }
  for (const Worktree& tree : direction_->worktrees) {
    const Root* around = record_.scope.owner(tree.mainline);
    if (around == nullptr || !around->mainline_path.empty() || !directory_stands(tree.mainline)) continue;
    std::string name = tree.name + "-mainline";
    while (record_.scope.find(name) != nullptr) name += '_';
    roots.push_back({RootKind::repository, name, tree.mainline, tree.mainline, false, "", "", tree.mainline});
  }
}

}  // namespace banyan
