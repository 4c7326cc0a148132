#include "direction/direction.h"

#include <algorithm>
#include <array>

#include "base/mapped.h"
#include "base/parallel.h"
#include "git/repository.h"
#include "workspace/names.h"

namespace banyan {

std::string_view name_of(DirectionState state) {
  static constexpr auto names = std::to_array<std::string_view>({"isolating", "ready", "removing"});
  return names.at(static_cast<std::size_t>(state));
}

std::string Direction::label() const { return typeable_name(name) + id.substr(1); }

const Placement* Direction::placement_of(std::string_view root_id) const {
  const auto found = std::ranges::find(placements, root_id, &Placement::root_id);
  return found != placements.end() ? &*found : nullptr;
}

void Direction::for_each_worktree(const std::function<void(std::size_t)>& work) const {
  const auto repository_of = [](const Worktree& tree) { return Repository{tree.path, tree.git_dir, tree.common_dir}; };
  side_by_side(worktrees.size(), work, are_apart(mapped(worktrees, repository_of)) ? repositories_at_once() : 1);
}

}  // namespace banyan
