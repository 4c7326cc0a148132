#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "session/session.h"

namespace banyan {

/// Counts how often the session's MCP server has listed its tools. Some agents would otherwise send their
/// first request to the model before they have them.
class ToolListing : public SessionPart {
 public:
  explicit ToolListing(Session& /*session*/) {}

  void note_listed() {
    const std::lock_guard lock(mutex_);
    ++count_;
    listed_.notify_all();
  }

  int count() const {
    const std::lock_guard lock(mutex_);
    return count_;
  }

  /// Whether the count rose above `earlier_count` in time.
  bool wait(int earlier_count, std::chrono::milliseconds timeout, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    return listed_.wait_for(lock, stop, timeout, [&] { return count_ > earlier_count; });
  }

 private:
  mutable std::mutex mutex_;
  std::condition_variable_any listed_;
  int count_ = 0;
};

}  // namespace banyan
