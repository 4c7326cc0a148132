#include "direction/direction_lock.h"

#include <fmt/format.h>

#include <map>
#include <mutex>

#include "base/error.h"

namespace banyan {
namespace {

struct HeldDirections {
  std::mutex mutex;
  std::map<std::string, std::string> activities;
};

HeldDirections& held_directions() {
  static HeldDirections held;
  return held;
}

}  // namespace

DirectionLock::DirectionLock(const Direction& direction, const std::string& activity) : id_(direction.id) {
  const std::lock_guard lock(held_directions().mutex);
  const auto [holder, added] = held_directions().activities.emplace(id_, activity);
  if (!added) {
    throw Error(ErrorKind::refused, fmt::format("{} is being {}", direction.name, holder->second),
                "Try again when that has ended.");
  }
}

DirectionLock::~DirectionLock() {
  const std::lock_guard lock(held_directions().mutex);
  held_directions().activities.erase(id_);
}

std::string DirectionLock::activity_of(const Direction& direction) {
  const std::lock_guard lock(held_directions().mutex);
  const auto found = held_directions().activities.find(direction.id);
  return found != held_directions().activities.end() ? found->second : std::string();
}

}  // namespace banyan
