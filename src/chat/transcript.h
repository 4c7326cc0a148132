#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>

#include "chat/folded_turn.h"

namespace banyan {

class Database;

/// The stretches of a transcript that rewinds have left behind.
struct AbandonedParts {
  std::vector<Event> rewinds;

  bool holds(std::int64_t seq) const;
};

/// A session's events, each stored as it arrives and never changed. Readers keep their own place by sequence number
/// and read from the store. Nothing is queued for them, so a slow one delays nobody, and a new one misses nothing.
class Transcript {
 public:
  /// It is called in the transaction that stores the event, for all but streamed text.
  using Observer = std::function<void(const Event&)>;

  Transcript(Database& database, std::string session, Observer observer = {})
      : database_(database), session_(std::move(session)), observer_(std::move(observer)) {}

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
  Event last_of(EventType type) const;
  std::vector<Event> all_of(EventType type, std::int64_t after = 0) const;
  AbandonedParts abandoned() const { return {all_of(EventType::rewind)}; }
  /// All that the agent has said since.
  std::string words_after(std::int64_t seq) const;
  /// Empty if there is none. One that was rewound counts only until another has taken its place.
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
  Observer observer_;
  mutable std::mutex mutex_;
  mutable std::condition_variable_any grown_;
  std::int64_t appended_ = 0;
};

}  // namespace banyan
