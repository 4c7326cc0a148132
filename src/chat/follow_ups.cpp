#include "chat/follow_ups.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/ids.h"
#include "base/thread.h"
#include "chat/chat.h"
#include "chat/prompt.h"
#include "store/database.h"

namespace banyan {
namespace {

Columns follow_up_columns(FollowUp& prompt) {
  using Images = std::vector<PromptImage>;
  return {{"id", prompt.id},
          {"text", prompt.text},
          {"images", prompt.images, [](const Images& images) { return json::serialize(json_of(images)); },
           [](const std::string& stored) { return from_json<Images>(parse_json(stored)); }}};
}

}  // namespace

std::vector<FollowUp> stored_follow_ups(Database& database, const std::string& session) {
  return database.select(follow_up_columns, "follow_ups WHERE session = ? ORDER BY seq", {session});
}

FollowUps::FollowUps(Session& session)
    : session_(session), database_(session.host().database), chat_(session.part<Chat>()) {}

SentPrompt FollowUps::send(const Offer& offer, const Begin& begin) {
  require_valid_prompt(offer.text);
  const std::lock_guard lock(mutex_);
  const std::string& session = session_.id();
  if (database_.value<bool>("SELECT 1 FROM prompt_keys WHERE session = ? AND key = ?", {session, offer.key}))
    return {SendOutcome::repeated};
  FollowUp prompt{"", offer.text, store_images(database_, session, offer.images)};
  const auto must_wait = [&] { return offer.during_turn != DuringTurn::refuse && chat_->turn_running(); };
  SentPrompt sent{SendOutcome::queued};
  if (offer.during_turn == DuringTurn::steer && steer_with(prompt)) {
    sent.outcome = SendOutcome::steered;
  } else if (!must_wait() && (!sending_ || offer.during_turn == DuringTurn::refuse)) {
    try {
      begin(prompt);
      sent.outcome = SendOutcome::begun;
    } catch (const Error&) {
      if (!must_wait()) throw;  // Else a turn that the user did not begin came first.
    }
  }
  database_.transaction([&] {
    if (!offer.key.empty()) database_.execute("INSERT INTO prompt_keys VALUES (?, ?)", {session, offer.key});
    if (sent.outcome != SendOutcome::queued) return;
    sent.id = prompt.id = new_id('f');
    database_.write("INSERT INTO follow_ups", follow_up_columns, prompt, {{"session", session}});
  });
  keep_sending(begin);
  return sent;
}

SentPrompt FollowUps::send_now(const std::string& id, const Begin& begin) {
  const std::lock_guard lock(mutex_);
  const FollowUp prompt = queued(id);
  const bool steered = steer_with(prompt);
  if (!steered && chat_->turn_running()) {
    throw Error(ErrorKind::refused, "the agent takes no message during this turn",
                "It stays queued, and is sent when the turn has ended.");
  }
  if (!steered) begin(prompt);
  drop(id);
  keep_sending(begin);
  return {steered ? SendOutcome::steered : SendOutcome::begun};
}

void FollowUps::edit(const std::string& id, const std::string& text) {
  require_valid_prompt(text);
  const std::lock_guard lock(mutex_);
  database_.execute("UPDATE follow_ups SET text = ? WHERE session = ? AND id = ?",
                    {text, session_.id(), queued(id).id});
}

void FollowUps::remove(const std::string& id) {
  const std::lock_guard lock(mutex_);
  drop(queued(id).id);
}

FollowUp FollowUps::queued(const std::string& id) const {
  auto found =
      first_of(database_.select(follow_up_columns, "follow_ups WHERE session = ? AND id = ?", {session_.id(), id}));
  if (!found) throw Error(ErrorKind::not_found, "that follow-up has been sent or removed");
  return std::move(*found);
}

void FollowUps::drop(const std::string& id) {
  database_.execute("DELETE FROM follow_ups WHERE session = ? AND id = ?", {session_.id(), id});
}

bool FollowUps::steer_with(const FollowUp& prompt) {
  return chat_->steer(prompt.text, prompt.images, stopping_.get_token());
}

void FollowUps::keep_sending(const Begin& begin) {
  begin_ = begin;
  const std::lock_guard lock(sender_mutex_);
  if (sending_ || stopping_.stop_requested() || stored_follow_ups(database_, session_.id()).empty()) return;
  sender_ = start_thread([this](const std::stop_token& stop) { send_after_each_turn(stop); });
  sending_ = true;
}

void FollowUps::send_after_each_turn(const std::stop_token& stop) {
  const Transcript& transcript = chat_->transcript();
  for (;;) {
    for (auto seen = transcript.last_seq(); chat_->turn_running() && !stop.stop_requested();
         seen = transcript.last_seq()) {
      transcript.wait_after(seen, std::chrono::seconds(1), stop);
    }
    const std::lock_guard lock(mutex_);
    bool goes_on = false;
    if (!stop.stop_requested()) run_and_log_failure([&] { goes_on = chat_->turn_running() || send_next(); });
    sending_ = goes_on;
    if (!goes_on) return;
  }
}

/// False if the rest is held, or if there is none.
bool FollowUps::send_next() {
  const auto queue = stored_follow_ups(database_, session_.id());
  if (queue.empty() || chat_->transcript().last_of(EventType::turn_end).outcome != EventOutcome::completed)
    return false;
  try {
    session_.require_fresh();
    begin_(queue.front());
  } catch (const Error& cause) {
    if (chat_->turn_running()) return true;
    chat_->tell(fmt::format("The follow-up was not sent: {}", cause.what()), cause.hint());
    ChatDetails(database_, session_.id()).set_unseen(Attention::failed);
    return false;
  }
  drop(queue.front().id);
  return queue.size() > 1;
}

void FollowUps::stop() {
  stopping_.request_stop();
  std::unique_lock lock(sender_mutex_);
  const std::jthread sender = std::move(sender_);
  lock.unlock();
}

}  // namespace banyan
