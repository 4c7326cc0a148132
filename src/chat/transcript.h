#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "chat/folded_turn.h"

namespace banyan {

class Database;

/// A session's events, each stored as it arrives and never changed. Readers keep their own place by sequence number
/// and read from the store. Nothing is queued for them, so a slow one delays nobody, and a new one misses nothing.
class Transcript {
 public:
  Transcript(Database& database, std::string session) : database_(database), session_(std::move(session)) {}

  void append(Event event);

  /// Appends the `turn_end` event, unless the last turn has one.
  void end_turn(Event end);
  bool turn_open() const;

  /// The next events after `seq`, a bounded number of them. Runs of text, and of thought, come joined.
  std::vector<Event> page_after(std::int64_t seq, int most_rows = 500) const;
  /// The events after `seq`, up to the prompt of the next turn.
  FoldedTurn turn_after(std::int64_t seq) const;
  /// An empty one if there is none.
  Event last_event() const;
  /// Empty if there is none.
  std::string first_prompt() const;

  /// Returns once there is an event after `seq`, or at the timeout.
  void wait_after(std::int64_t seq, std::chrono::milliseconds timeout, const std::stop_token& stop) const;

  std::int64_t last_seq() const;
  /// The sequence number of the prompt that lies `turns` turns back from `before`, 1 being the last; 0 if there are
  /// fewer.
  std::int64_t prompt_seq(std::int64_t turns = 1, std::int64_t before = INT64_MAX) const;

  /// The sequence number of the first prompt from this time on; 0 if there is none.
  std::int64_t first_prompt_since(Timestamp time) const;
  /// 0 if it has had no prompt.
  Timestamp last_prompted_at() const;

  void copy_to(const std::string& session) const;

 private:
  Database& database_;
  std::string session_;
  mutable std::mutex mutex_;
  mutable std::condition_variable_any grown_;
  std::int64_t appended_ = 0;
};

}  // namespace banyan
