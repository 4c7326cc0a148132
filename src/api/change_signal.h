#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <stop_token>

namespace banyan {

/// Counts the calls that may have changed something, so that a page knows when to look again.
class ChangeSignal {
 public:
  void raise() {
    const std::lock_guard lock(mutex_);
    ++count_;
    raised_.notify_all();
  }

  /// Returns the count once it is not `seen`, or at a stop.
  std::int64_t wait_past(std::int64_t seen, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    raised_.wait(lock, stop, [&] { return count_ != seen; });
    return count_;
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any raised_;
  std::int64_t count_ = 1;
};

}  // namespace banyan
