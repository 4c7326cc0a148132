#include "chat/announcer.h"

#include <fmt/format.h>

#include "base/text.h"
#include "base/thread.h"
#include "chat/chat_search.h"
#include "chat/follow_ups.h"
#include "chat/transcript.h"
#include "os/process.h"
#include "turn/turn_log.h"

namespace banyan {
namespace {

/// A member answers to its parent, and a mediator to the merge.
bool answers_to_user(const SessionScope& session) {
  return session.record().kind != SessionKind::mediator && session.host().turns.facts().parent(session.id()).empty();
}

}  // namespace

void Announcer::note(const Event& event) {
  Database& database = session_.host().database;
  if (event.type == EventType::prompt) {
    ChatDetails details(database, session_.id());
    details.note_use();
    // It stays so if the daemon dies.
    if (answers_to_user(session_)) details.set_unseen(Attention::failed);
    index_chat_text(database, session_.id(), event.text);
  } else if (event.type == EventType::steer) {
    index_chat_text(database, session_.id(), event.text);
  } else if (event.type == EventType::turn_end) {
    note_end(event);
  } else if (!event.request.empty() && !event.outcome) {
    announce(Attention::waiting);
  }
}

void Announcer::note_end(const Event& end) {
  Database& database = session_.host().database;
  const Transcript transcript(database, session_.id());
  index_chat_text(database, session_.id(), transcript.words_after(transcript.prompt_seq()));
  // One that was cut off may be marked long afterwards, and is known as failed already.
  if (end.outcome == EventOutcome::cut_off) return;
  ChatDetails details(database, session_.id());
  details.note_use();
  if (!answers_to_user(session_)) return;
  if (end.outcome == EventOutcome::cancelled) return details.set_unseen(Attention::idle);
  const Attention attention = end.outcome == EventOutcome::completed ? Attention::unread : Attention::failed;
  details.set_unseen(attention);
  if (attention == Attention::failed || stored_follow_ups(database, session_.id()).empty()) announce(attention);
}

void Announcer::announce(Attention attention) {
  const std::lock_guard lock(mutex_);
  if (!pending_.empty() && pending_.back() == attention) return;
  // The event is being stored, which must not fail for this.
  run_and_log_failure([&] {
    if (pending_.empty()) thread_ = start_thread([this](const std::stop_token& stop) { run_pending(stop); });
    pending_.push_back(attention);
  });
}

void Announcer::run_pending(const std::stop_token& stop) {
  for (std::unique_lock lock(mutex_); !pending_.empty(); pending_.pop_front()) {
    const Attention attention = pending_.front();
    lock.unlock();
    run_and_log_failure([&] { run_command(attention, stop); });
    lock.lock();
  }
}

/// It is the user's own, and runs outside the sandbox. So it starts in no root, and gets the title as a variable.
void Announcer::run_command(Attention attention, const std::stop_token& stop) const {
  const std::string script = session_.settings().text("notify").value_or("");
  if (script.empty()) return;
  Database& database = session_.host().database;
  Command command{.argv = {"/bin/sh", "-c", script}, .env = session_.caller().env};
  command.env["BANYAN_EVENT"] = attention == Attention::unread ? "finished" : word_of(attention);
  command.env["BANYAN_CHAT"] = session_.id();
  command.env["BANYAN_CHAT_TITLE"] = ChatDetails(database, session_.id()).title();
  command.env["BANYAN_CHAT_WORKSPACE"] = session_.record().workspace_name;
  command.env["BANYAN_CHAT_DIRECTION"] = direction_name_of(session_.record());
  const ProcessResult result =
      run_process(command, {.timeout = std::chrono::seconds(10), .output_limit = 1 << 20, .stop = stop});
  if (result.status == 0) return;
  const std::string failure =
      fmt::format("The command in the setting notify {}. {}",
                  result.timed_out ? "did not end in 10 seconds" : fmt::format("ended with status {}", result.status),
                  valid_utf8(utf8_prefix(result.err, 500)));
  if (session_.first_mention(failure))
    Transcript(database, session_.id()).append({.type = EventType::notice, .text = std::string(trim(failure))});
}

bool Announcer::busy() const {
  const std::lock_guard lock(mutex_);
  return !pending_.empty();
}

}  // namespace banyan
