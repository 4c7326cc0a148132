#include "direction/direction_lock.h"

#include <fmt/format.h>

#include <map>
#include <mutex>
#include <set>

#include "base/error.h"
#include "direction/directions.h"
#include "direction/merge/merge_journal.h"

namespace banyan {
namespace {

struct DirectionHolder {
  std::string name;  // the direction's
  std::string activity;
  bool keeps_work_out = false;
  std::set<std::string> admitted;

  Error refusal() const {
    return {ErrorKind::refused, fmt::format("{} is being {}", name, activity), "Try again when that has ended."};
  }
};

struct HeldDirections {
  std::mutex mutex;
  std::map<std::string, DirectionHolder> holders;
  std::map<std::string, std::multiset<std::string>> working_sessions;
};

HeldDirections& held_directions() {
  static HeldDirections held;
  return held;
}

}  // namespace

DirectionLock::DirectionLock(const Direction& direction, const std::string& activity) : id_(direction.id) {
  const std::lock_guard lock(held_directions().mutex);
  const auto [holder, added] = held_directions().holders.emplace(id_, DirectionHolder{direction.name, activity});
  if (!added) throw holder->second.refusal();
}

DirectionLock::~DirectionLock() {
  const std::lock_guard lock(held_directions().mutex);
  held_directions().holders.erase(id_);
}

void DirectionLock::keep_work_out(const std::function<void()>& require_idle) const {
  HeldDirections& held = held_directions();
  const std::lock_guard lock(held.mutex);
  DirectionHolder& holder = held.holders.at(id_);
  if (const auto working = held.working_sessions.find(id_); working != held.working_sessions.end()) {
    throw Error(ErrorKind::refused, fmt::format("session {} is running in {}", *working->second.begin(), holder.name),
                "Let it finish, then try again.");
  }
  require_idle();
  holder.keeps_work_out = true;
}

void DirectionLock::admit(const Direction& direction, const std::string& session_id) {
  const std::lock_guard lock(held_directions().mutex);
  held_directions().holders.at(direction.id).admitted.insert(session_id);
}

std::string DirectionLock::activity_of(const Direction& direction) {
  const std::lock_guard lock(held_directions().mutex);
  const auto found = held_directions().holders.find(direction.id);
  return found != held_directions().holders.end() ? found->second.activity : std::string();
}

DirectionWork::DirectionWork(Database& database, std::string direction_id, std::string session_id)
    : direction_id_(std::move(direction_id)), session_id_(std::move(session_id)) {
  if (direction_id_.empty()) return;
  HeldDirections& held = held_directions();
  const std::lock_guard lock(held.mutex);
  const auto holder = held.holders.find(direction_id_);
  if (holder != held.holders.end() && holder->second.keeps_work_out) {
    if (!holder->second.admitted.contains(session_id_)) throw holder->second.refusal();
  } else if (const auto direction = Directions(database).with_id(direction_id_)) {
    MergeJournal(database).require_settled(*direction);
  }
  held.working_sessions[direction_id_].insert(session_id_);
}

DirectionWork::~DirectionWork() {
  if (direction_id_.empty()) return;
  HeldDirections& held = held_directions();
  const std::lock_guard lock(held.mutex);
  auto& sessions = held.working_sessions[direction_id_];
  sessions.erase(sessions.find(session_id_));
  if (sessions.empty()) held.working_sessions.erase(direction_id_);
}

}  // namespace banyan
