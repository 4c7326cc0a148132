#include "direction/stand_ins.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "direction/ignored_files.h"
#include "direction/worktree_git.h"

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

/// Only where git ignores the link, which would otherwise be committed and merged.
void link_in_worktree(const Worktree& tree, const fs::path& target, const SandboxPolicy& policy) {
  const fs::path path = target.lexically_relative(tree.mainline);
  std::error_code absent;
  if (!directory_stands(tree.path) || fs::exists(fs::symlink_status(tree.path / path, absent))) return;
  const Git git = filling_git(policy, tree, tree.path);
  if (git.try_run({"--no-literal-pathspecs", "check-ignore", "--quiet", "--", "./" + path.string()}).status == 0) {
    record_carried_files(tree, {path});
    put_link(tree.path, path, target);
  }
}

}  // namespace

std::vector<std::string> link_uncopied_roots(const Direction& direction, const Workspace& workspace,
                                             const SandboxPolicy& policy) {
  std::vector<const SavedRoot*> roots = workspace.roots();
  std::ranges::sort(roots, {}, &SavedRoot::path);
  std::vector<std::string> gaps;
  for (const SavedRoot* root : roots) {
    const Placement* own = direction.placement_of(root->id);
    if (!directory_stands(root->path) || (own != nullptr && !own->is_shared())) continue;
    const fs::path place = place_in_layout(direction, root->path);
    const bool fits = is_within(place, direction.directory);
    const auto innermost_first = std::views::reverse(direction.worktrees);
    const auto around = std::ranges::find_if(
        innermost_first, [&](const Worktree& tree) { return is_within(root->path, tree.mainline); });
    if (around != innermost_first.end()) {
      link_in_worktree(*around, root->path, policy);
    } else if (fits) {
      link_or_descend(direction, root->path);
    }
    std::error_code error;
    if (fits && fs::exists(place, error)) continue;
    gaps.push_back(fmt::format("Relative paths to {} do not resolve in {}. It is reached at {}.", root->name,
                               direction.name, root->path.string()));
    if (around == innermost_first.end()) continue;
    gaps.back() += fmt::format(" New directions get a link once {1} ignores `/{0}`, without a slash at the end.",
                               root->path.lexically_relative(around->mainline).string(), around->name);
  }
  return gaps;
}

}  // namespace banyan
