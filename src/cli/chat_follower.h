#pragma once

#include "chat/folded_turn.h"
#include "cli/chat_view.h"
#include "daemon/connection.h"
#include "os/console.h"

namespace banyan {

/// Shows a session's events from a sequence number on, and puts its permission requests to the user.
class ChatFollower {
 public:
  /// Unless it `can_ask`, it says how to answer a request from elsewhere.
  ChatFollower(DaemonConnection& daemon, ChatView& view, bool can_ask)
      : daemon_(daemon), view_(view), can_ask_(can_ask) {}

  void start_after(std::int64_t seq) { seq_ = seq; }

  /// Returns when no turn runs and all is shown: whether the last turn shown, if any, completed.
  /// One of the `interrupts`, if they are given, cancels the turn.
  bool follow(const Interrupts* interrupts = nullptr);

  /// Like `follow`, for turns that the user did not begin here. False after an interrupt, which leaves them running.
  bool watch(const Interrupts& interrupts);

  bool turn_running();
  std::int64_t last_shown() const { return seq_; }

 private:
  /// Waits a moment for events, and shows them. False once no turn runs and all is shown.
  bool advance(const Interrupts* interrupts);
  void pose(const Event& request);
  void read_answer(const Interrupts* interrupts);

  DaemonConnection& daemon_;
  ChatView& view_;
  bool can_ask_;
  std::int64_t seq_ = 0;
  FoldedTurn turn_;    // the last one shown
  std::string posed_;  // the id of the request that the user was last shown
};

/// Between turns: shows an Apply session's progress, and the plans and sets of proposals that wait for the user.
/// With `interrupts`, it asks about each of those. Returns whether the user agreed to some and rejected none, so that
/// the agent can go on.
bool settle_standing(DaemonConnection& daemon, ChatView& view, const Interrupts* interrupts);

}  // namespace banyan
