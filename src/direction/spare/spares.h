#pragma once

#include <map>
#include <mutex>

#include "direction/spare/spare.h"

namespace banyan {

class Directions;
class Trash;

/// The finished spares, at most one for each workspace. The daemon has one.
class Spares {
 public:
  /// Finds those of earlier daemons, and throws away what a crash has left of others.
  Spares(const Directories& directories, const Directions& directions, Trash& trash);

  std::vector<Spare> all() const;
  std::optional<Spare> of(const std::string& workspace_id) const;

  /// The workspace's spare, if the planned direction could have it. One that no longer fits is thrown away.
  std::optional<Spare> fitting(const Direction& planned, const Caller& caller);

  /// The same, and it is the caller's from now on: to record as a direction, or to throw away.
  std::optional<Spare> take(const Direction& planned, const Caller& caller);

  /// Makes one in the planned direction's directory. If that fails or the disk is short of space, nothing is left.
  Spare make(const Direction& planned, const SandboxPolicy& policy, const std::stop_token& stop);

  void drop(const Spare& spare);

 private:
  bool release(const Spare& spare);

  Trash& trash_;
  mutable std::mutex mutex_;
  std::map<std::string, Spare> by_workspace_;
};

}  // namespace banyan
