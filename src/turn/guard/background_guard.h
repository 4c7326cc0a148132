#pragma once

#include <mutex>

#include "turn/guard/guard.h"
#include "turn/settle_watch.h"

namespace banyan {

/// Guards the time between two turns, for as long as a process that a turn left running can write.
///
/// Nothing tells that process's change from the user's own save. So the change stays, and waits in the inbox.
class BackgroundGuard {
 public:
  explicit BackgroundGuard(SessionScope session) : session_(std::move(session)) {}

  /// Call it just before a turn ends, so that no moment is unguarded. `has_processes` is also asked on another thread.
  void begin(std::function<bool()> has_processes) noexcept;
  /// Call it once the next turn has begun, or the processes have gone. Returns what the user must be told.
  std::vector<std::string> end();

 private:
  void review(std::unique_ptr<Guard> next);

  const SessionScope session_;
  std::mutex mutex_;
  // These two belong to the watch's thread while there is one.
  std::unique_ptr<Guard> guard_;
  std::vector<std::string> notices_;
  std::unique_ptr<SettleWatch> watch_;
};

}  // namespace banyan
