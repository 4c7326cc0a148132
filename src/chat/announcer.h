#pragma once

#include <deque>
#include <mutex>
#include <thread>

#include "chat/chat_details.h"
#include "chat/event.h"
#include "session/session_scope.h"

namespace banyan {

/// Turns a chat's events into what the user learns of it from outside: its place in lists, what a search finds,
/// whether it needs them, and a run of the command in the setting `notify`.
class Announcer {
 public:
  explicit Announcer(const SessionScope& session) : session_(session) {}

  /// May be called in a transaction, so it leaves files and processes to a thread.
  void note(const Event& event);

  /// A command has yet to end.
  bool busy() const;

 private:
  void note_end(const Event& end);
  void announce(Attention attention);
  void run_pending(const std::stop_token& stop);
  void run_command(Attention attention, const std::stop_token& stop) const;

  const SessionScope& session_;
  mutable std::mutex mutex_;
  std::deque<Attention> pending_;  // the first is being announced
  std::jthread thread_;
};

}  // namespace banyan
