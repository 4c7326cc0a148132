#include "direction/direction.h"

#include <algorithm>
#include <array>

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

}  // namespace banyan
