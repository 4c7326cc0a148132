#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "base/error.h"
#include "direction/direction.h"
#include "os/root_locks.h"

namespace banyan {

class Database;

/// Who has which direction, and who works in it. The daemon has one, and owns the store, so this is kept in memory.
class DirectionLocks {
 public:
  explicit DirectionLocks(Database& database) : database_(database) {}

  /// What its `DirectionLock` was given; empty if there is none.
  std::string activity_of(const Direction& direction) const;

  /// Excepts one of the holder's own sessions from `keep_work_out`.
  void admit(const Direction& direction, const std::string& session_id);

  /// Held while a session changes a direction's files, or until it counts as busy. Taking back a merge would undo what
  /// it did meanwhile, and a removal would delete it. So it is refused during those, though never on the mainline.
  [[nodiscard]] ScopeExit begin_work(const std::string& direction_id, const std::string& session_id);

  /// On git's common directories. Lets one merge at a time into a repository, whichever workspaces they come from.
  RootLocks& merging() { return merging_; }
  /// On a direction's directory, while what a crash left of it is dealt with.
  RootLocks& recovering() { return recovering_; }

 private:
  friend class DirectionLock;

  struct Holder {
    std::string name;  // the direction's
    std::string activity;
    bool keeps_work_out = false;
    std::set<std::string> admitted;

    Error refusal() const;
  };

  Database& database_;
  mutable std::mutex mutex_;
  std::map<std::string, Holder> holders_;
  std::multimap<std::string, std::string> workers_;  // sessions, by direction
  RootLocks merging_;
  RootLocks recovering_;
};

/// Held while a direction is opened, merged, synced or removed.
class DirectionLock {
 public:
  /// `activity` completes "it is being ...": "merged". Refuses if another holds the lock.
  DirectionLock(DirectionLocks& locks, const Direction& direction, const std::string& activity);
  DirectionLock(const DirectionLock&) = delete;
  DirectionLock& operator=(const DirectionLock&) = delete;
  ~DirectionLock();

  /// Refuses all work from now on, or throws if some has begun. `require_idle` throws if a session is
  /// running there; none can start while it looks.
  void keep_work_out(const std::function<void()>& require_idle) const;

 private:
  DirectionLocks& locks_;
  std::string id_;
};

}  // namespace banyan
