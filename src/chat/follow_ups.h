#pragma once

#include <atomic>
#include <thread>

#include "chat/images.h"
#include "session/session.h"

namespace banyan {

class Chat;

/// A prompt of the user's. It has an id while it is queued.
struct FollowUp {
  std::string id;
  std::string text;
  std::vector<PromptImage> images;
};
BOOST_DESCRIBE_STRUCT(FollowUp, (), (id, text, images));

/// The next first.
std::vector<FollowUp> stored_follow_ups(Database& database, const std::string& session);

BOOST_DEFINE_ENUM_CLASS(SendOutcome, begun, queued, steered, repeated);

struct SentPrompt {
  SendOutcome outcome = SendOutcome::begun;
  std::string id;  // of the follow-up, if it was queued
};
BOOST_DESCRIBE_STRUCT(SentPrompt, (), (outcome, id));

/// The way of the user's prompts into a chat, one at a time. Those that come during a turn are stored, and each is sent
/// when the turn before it has completed. After any other end they are held, since they may build on work not done.
class FollowUps : public SessionPart {
 public:
  /// Begins a turn. It is also called later, on another thread.
  using Begin = std::function<void(const FollowUp&)>;
  enum class DuringTurn { refuse, queue, steer };

  struct Offer {
    std::string text;
    std::vector<std::string> images;  // as `store_images` takes them
    std::string key;                  // if there is one, an offer with the same is taken only once
    DuringTurn during_turn = DuringTurn::refuse;
  };

  explicit FollowUps(Session& session);

  SentPrompt send(const Offer& offer, const Begin& begin);

  // These three throw if it has been sent or removed.
  /// Steers the running turn with it, or begins one.
  SentPrompt send_now(const std::string& id, const Begin& begin);
  void edit(const std::string& id, const std::string& text);
  void remove(const std::string& id);

  /// No prompt is sent while the result lives.
  [[nodiscard]] std::unique_lock<std::mutex> hold() { return std::unique_lock(mutex_); }

  /// Whether the next follow-up goes out by itself.
  bool busy() const override { return sending_; }
  void stop() override;

 private:
  FollowUp queued(const std::string& id) const;
  void drop(const std::string& id);
  bool steer_with(const FollowUp& prompt);
  void keep_sending(const Begin& begin);
  void send_after_each_turn(const std::stop_token& stop);
  bool send_next();

  Session& session_;
  Database& database_;
  const std::shared_ptr<Chat> chat_;
  std::mutex mutex_;  // held while a turn begins, which takes seconds
  Begin begin_;
  std::stop_source stopping_;
  std::atomic<bool> sending_ = false;
  std::mutex sender_mutex_;  // its own, so that stopping waits for no prompt and no rewind
  std::jthread sender_;
};

}  // namespace banyan
