#pragma once

#include <functional>
#include <string>

#include "direction/direction.h"

namespace banyan {

class Database;

/// Held while a direction is merged, synced or removed. One daemon owns the store, so it is kept in memory.
class DirectionLock {
 public:
  /// `activity` completes "it is being ...": "merged". Refuses if another holds the lock.
  DirectionLock(const Direction& direction, const std::string& activity);
  DirectionLock(const DirectionLock&) = delete;
  DirectionLock& operator=(const DirectionLock&) = delete;
  ~DirectionLock();

  /// Refuses every `DirectionWork` from now on, or throws if there is one. `require_idle` throws if a session is
  /// running there; none can start while it looks.
  void keep_work_out(const std::function<void()>& require_idle) const;

  /// Excepts one of the holder's own sessions.
  static void admit(const Direction& direction, const std::string& session_id);

  /// What the holder gave; empty if there is none.
  static std::string activity_of(const Direction& direction);

 private:
  std::string id_;
};

/// Held while a session changes a direction's files, or until it counts as busy. Taking back a merge would undo what it
/// did meanwhile, and a removal would delete it.
class DirectionWork {
 public:
  /// Refuses during a merge, a sync or a removal. The mainline, whose id is empty, is never refused.
  DirectionWork(Database& database, std::string direction_id, std::string session_id);
  DirectionWork(const DirectionWork&) = delete;
  DirectionWork& operator=(const DirectionWork&) = delete;
  ~DirectionWork();

 private:
  std::string direction_id_;
  std::string session_id_;
};

}  // namespace banyan
