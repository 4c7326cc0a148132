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

  std::int64_t count() {
    const std::lock_guard lock(mutex_);
    return count_;
  }

  /// Returns once the count is not `seen`, at the timeout or at a stop.
  void wait_past(std::int64_t seen, std::chrono::milliseconds timeout, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    raised_.wait_for(lock, stop, timeout, [&] { return count_ != seen; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any raised_;
  std::int64_t count_ = 1;
};

}  // namespace banyan
