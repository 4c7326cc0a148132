#include "direction/direction_lock.h"

#include <fmt/format.h>

#include "direction/directions.h"
#include "direction/merge/merge_journal.h"

namespace banyan {

Error DirectionLocks::Holder::refusal() const {
  return {ErrorKind::refused, fmt::format("{} is being {}", name, activity), "Try again when that has ended."};
}

std::string DirectionLocks::activity_of(const Direction& direction) const {
  const std::lock_guard lock(mutex_);
  const auto found = holders_.find(direction.id);
  return found != holders_.end() ? found->second.activity : std::string();
}

void DirectionLocks::admit(const Direction& direction, const std::string& session_id) {
  const std::lock_guard lock(mutex_);
  holders_.at(direction.id).admitted.insert(session_id);
}

ScopeExit DirectionLocks::begin_work(const std::string& direction_id, const std::string& session_id) {
  if (direction_id.empty()) return ScopeExit(nullptr);
  const std::lock_guard lock(mutex_);
  const auto holder = holders_.find(direction_id);
  if (holder != holders_.end() && holder->second.keeps_work_out) {
    if (!holder->second.admitted.contains(session_id)) throw holder->second.refusal();
  } else if (const auto direction = Directions(database_).with_id(direction_id)) {
    MergeJournal(database_).require_settled(*direction);
  }
  return ScopeExit([this, own = workers_.emplace(direction_id, session_id)] {
    const std::lock_guard ending(mutex_);
    workers_.erase(own);
  });
}

DirectionLock::DirectionLock(DirectionLocks& locks, const Direction& direction, const std::string& activity)
    : locks_(locks), id_(direction.id) {
  const std::lock_guard lock(locks_.mutex_);
  const auto [holder, added] = locks_.holders_.emplace(id_, DirectionLocks::Holder{direction.name, activity});
  if (!added) throw holder->second.refusal();
}

DirectionLock::~DirectionLock() {
  const std::lock_guard lock(locks_.mutex_);
  locks_.holders_.erase(id_);
}

void DirectionLock::keep_work_out(const std::function<void()>& require_idle) const {
  const std::lock_guard lock(locks_.mutex_);
  DirectionLocks::Holder& holder = locks_.holders_.at(id_);
  if (const auto worker = locks_.workers_.find(id_); worker != locks_.workers_.end()) {
    throw Error(ErrorKind::refused, fmt::format("session {} is running in {}", worker->second, holder.name),
                "Let it finish, then try again.");
  }
  require_idle();
  holder.keeps_work_out = true;
}

}  // namespace banyan
