#pragma once

#include <chrono>
#include <mutex>
#include <thread>

#include "daemon/connection.h"

namespace banyan {

/// The line at the foot of a terminal that says what a command is at. Quick commands never show it.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { show(""); }

  /// These listeners, with progress if stderr is a terminal. The line makes way for whatever they print.
  DaemonConnection::Listeners around(DaemonConnection::Listeners listeners);

  /// An empty text takes the line away.
  void show(const std::string& text);

 private:
  void draw();
  void erase();

  const std::chrono::steady_clock::time_point started_at_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
  std::string text_;
  bool drawn_ = false;
  std::jthread ticker_;
};

}  // namespace banyan
