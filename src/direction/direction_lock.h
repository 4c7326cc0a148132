#pragma once

#include <string>

#include "direction/direction.h"

namespace banyan {

/// Held while a direction is merged, synced or removed. One daemon owns the store, so it is kept in memory.
class DirectionLock {
 public:
  /// `activity` completes "it is being ...": "merged". Refuses if another holds the lock.
  DirectionLock(const Direction& direction, const std::string& activity);
  DirectionLock(const DirectionLock&) = delete;
  DirectionLock& operator=(const DirectionLock&) = delete;
  ~DirectionLock();

  /// What the holder gave; empty if there is none.
  static std::string activity_of(const Direction& direction);

 private:
  std::string id_;
};

}  // namespace banyan
