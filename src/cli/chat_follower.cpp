#include "cli/chat_follower.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "cli/output.h"

namespace banyan {
namespace {

// Events arrive at once. This only bounds how long Ctrl-C, or an answer from elsewhere, goes unnoticed.
constexpr int follow_poll_ms = 200;

std::string permission_question(const Event& request) {
  const auto always = std::ranges::find(request.options, "allow_always", &PermissionOption::kind);
  return fmt::format("Allow? y yes, n no{}: ", always != request.options.end() ? ", a " + always->name : "");
}

}  // namespace

bool ChatFollower::follow(const Interrupts* interrupts) {
  outcome_ = outcome::completed;
  for (bool running = true; running; running = advance(interrupts)) {
    if (interrupts != nullptr && interrupts->take()) daemon_.call("chat.cancel");
  }
  view_.end_line();
  if (outcome_.empty()) {
    throw Error(ErrorKind::failed, "the turn stopped, and its end could not be stored",
                "Check that the disk has room.");
  }
  return outcome_ == outcome::completed;
}

bool ChatFollower::watch(const Interrupts& interrupts) {
  bool running = true;
  while (running && !interrupts.take()) running = advance(&interrupts);
  view_.end_line();
  return !running;
}

bool ChatFollower::turn_running() {
  return bool_at(daemon_.call("chat.events", json::object{{"after", seq_}}).data, "running");
}

bool ChatFollower::advance(const Interrupts* interrupts) {
  const bool asking = can_ask_ && !waiting_.empty();
  const json::value page =
      daemon_.call("chat.events", {{"after", seq_}, {"wait_ms", asking ? 0 : follow_poll_ms}}).data;
  for (const auto& event : array_at(page, "events")) take(event_from_json(event));
  if (bool_at(page, "more")) return true;
  if (!bool_at(page, "running")) return false;
  if (waiting_.empty()) return true;
  if (posed_ != waiting_.front().request) pose(waiting_.front());
  if (can_ask_) read_answer(interrupts);
  return true;
}

void ChatFollower::take(const Event& event) {
  seq_ = event.seq;
  view_.show(event);
  if (event.type == EventType::prompt || event.type == EventType::turn_end) {
    outcome_ = event.outcome;
    waiting_.clear();
  } else if (event.type == EventType::permission_request) {
    waiting_.push_back(event);
  } else if (event.type == EventType::permission_answer) {
    std::erase_if(waiting_, [&](const Event& request) { return request.request == event.request; });
  }
}

void ChatFollower::pose(const Event& request) {
  posed_ = request.request;
  if (can_ask_) discard_typeahead();
  view_.show_request(request);
  if (!can_ask_) view_.say(fmt::format("Waiting for `banyan inbox approve {0}` or `banyan inbox reject {0}`.", posed_));
}

void ChatFollower::read_answer(const Interrupts* interrupts) {
  const Event& request = waiting_.front();
  view_.ask(permission_question(request));
  if (wait_readable({STDIN_FILENO, interrupts != nullptr ? interrupts->fd() : -1}, follow_poll_ms) != 0) return;

  const auto line = read_typed_line();
  if (!line) {
    // The terminal may have closed, which is no answer.
    can_ask_ = false;
    posed_.clear();
    return;
  }
  view_.answered();
  const bool always = line == "a" || line == "always";
  const auto allow = always ? std::optional(true) : yes_or_no(*line);
  if (!allow) return;
  json::object arguments{{"id", request.request}};
  if (always) arguments["always"] = true;
  try {
    daemon_.call(*allow ? "inbox.approve" : "inbox.reject", arguments);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::not_found) throw;
    view_.say("That request was already answered or withdrawn.", ChatView::Style::yellow);
  }
  waiting_.pop_front();
}

}  // namespace banyan
