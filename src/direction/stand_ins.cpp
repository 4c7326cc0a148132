#include "direction/stand_ins.h"

#include <fmt/format.h>

#include <algorithm>

namespace banyan {
namespace {

/// Where the direction's layout has this path of the mainline.
fs::path place_in_layout(const Direction& direction, const fs::path& path) {
  const Worktree& known = direction.worktrees.front();
  return normal_path(known.path / path.lexically_relative(known.mainline));
}

void link_or_descend(const Direction& direction, const fs::path& target) {
  const auto& trees = direction.worktrees;
  if (std::ranges::any_of(trees, [&](const Worktree& tree) { return is_within(target, tree.mainline); })) return;
  if (std::ranges::any_of(trees, [&](const Worktree& tree) { return is_within(tree.mainline, target); })) {
    for (const auto& entry : fs::directory_iterator(target)) {
      if (entry.path().filename() != ".git") link_or_descend(direction, entry.path());
    }
    return;
  }
  const fs::path link = place_in_layout(direction, target);
  if (std::ranges::any_of(trees, [&](const Worktree& tree) { return is_within(link, tree.path); })) return;
  // Beneath another link, it is reached already.
  if (fs::weakly_canonical(link.parent_path()) != link.parent_path()) return;
  const fs::file_status present = fs::symlink_status(link);
  if (fs::is_directory(present)) {
    for (const auto& entry : fs::directory_iterator(target)) link_or_descend(direction, entry.path());
  } else if (!fs::exists(present)) {
    fs::create_directories(link.parent_path());
    fs::create_symlink(target, link);
  }
}

}  // namespace

std::vector<std::string> link_uncopied_roots(const Direction& direction, const Workspace& workspace) {
  std::vector<const SavedRoot*> roots = workspace.roots();
  std::ranges::sort(roots, {}, &SavedRoot::path);
  std::vector<std::string> gaps;
  for (const SavedRoot* root : roots) {
    const Placement* own = direction.placement_of(root->id);
    if (!directory_stands(root->path) || (own != nullptr && !own->is_shared())) continue;
    const fs::path place = place_in_layout(direction, root->path);
    const bool fits = is_within(place, direction.directory);
    if (fits) link_or_descend(direction, root->path);
    std::error_code error;
    if (fits && fs::exists(place, error)) continue;
    gaps.push_back(fmt::format("Relative paths to {} do not resolve in {}. It is reached at {}.", root->name,
                               direction.name, root->path.string()));
  }
  return gaps;
}

}  // namespace banyan
