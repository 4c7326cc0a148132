#include "cli/chat_follower.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "api/session/chat_replies.h"
#include "base/error.h"
#include "base/text.h"
#include "chat/host_questions.h"
#include "cli/host_question.h"
#include "cli/output.h"

namespace banyan {
namespace {

// Events arrive at once. This only bounds how long Ctrl-C, or an answer from elsewhere, goes unnoticed.
constexpr int follow_poll_ms = 200;

/// An agent chooses the kinds of its own calls, but not the id of a request.
bool is_about_host(const Event& request) {
  return request.tool.kind == host_call_kind && request.tool.id == request.request;
}

bool offers_workspace(const Event& request) {
  return std::ranges::count(request.options, "workspace", &PermissionOption::id) > 0;
}

/// False if what was typed is no answer.
bool send_answer(DaemonConnection& daemon, const Event& request, const std::string& typed) {
  if (is_about_host(request)) return answer_host_question(daemon, request.request, typed, offers_workspace(request));
  const bool always = typed == "a" || typed == "always";
  const auto allow = always ? std::optional(true) : yes_or_no(typed);
  json::object arguments{{"id", request.request}};
  if (always) arguments["always"] = true;
  if (allow) daemon.call(*allow ? "inbox.approve" : "inbox.reject", arguments);
  return allow.has_value();
}

std::string permission_question(const Event& request) {
  if (is_about_host(request)) return host_choices(offers_workspace(request));
  const auto always = std::ranges::find(request.options, "allow_always", &PermissionOption::kind);
  return fmt::format("Allow? y yes, n no{}: ", always != request.options.end() ? ", a " + always->name : "");
}

/// Nothing if the user puts it off.
std::optional<bool> ask_agreement(ChatView& view, std::string_view question, const Interrupts& interrupts) {
  discard_typeahead();
  view.ask(fmt::format("{} y yes, n no, Enter later: ", question));
  if (wait_readable({STDIN_FILENO, interrupts.fd()}) != 0) {
    interrupts.take();
    return std::nullopt;
  }
  const auto line = read_typed_line();
  view.answered();
  return yes_or_no(line.value_or(""));
}

}  // namespace

bool ChatFollower::follow(const Interrupts* interrupts) {
  turn_ = {};
  for (bool running = true; running; running = advance(interrupts)) {
    if (interrupts != nullptr && interrupts->take()) daemon_.call("chat.cancel");
  }
  view_.end_line();
  if (turn_.prompt && !turn_.end) {
    throw Error(ErrorKind::failed, "the turn stopped, and its end could not be stored",
                "Check that the disk has room.");
  }
  return !turn_.end || turn_.end->outcome == EventOutcome::completed;
}

bool ChatFollower::watch(const Interrupts& interrupts) {
  bool running = true;
  while (running && !interrupts.take()) running = advance(&interrupts);
  view_.end_line();
  return !running;
}

bool ChatFollower::turn_running() {
  return daemon_.result_of<EventPage>("chat.events", json::object{{"after", seq_}}).running;
}

bool ChatFollower::advance(const Interrupts* interrupts) {
  const bool asking = can_ask_ && !turn_.waiting.empty();
  const auto page =
      daemon_.result_of<EventPage>("chat.events", {{"after", seq_}, {"wait_ms", asking ? 0 : follow_poll_ms}});
  for (const Event& event : page.events) {
    seq_ = event.seq;
    view_.show(event);
    turn_.add(event);
  }
  if (page.more) return true;
  if (!page.running) return false;
  if (turn_.waiting.empty()) return true;
  if (posed_ != turn_.waiting.front().request) pose(turn_.waiting.front());
  if (can_ask_) read_answer(interrupts);
  return true;
}

void ChatFollower::pose(const Event& request) {
  posed_ = request.request;
  if (can_ask_) discard_typeahead();
  view_.show_request(request);
  if (!can_ask_) view_.say(fmt::format("Waiting for `banyan inbox approve {0}` or `banyan inbox reject {0}`.", posed_));
}

void ChatFollower::read_answer(const Interrupts* interrupts) {
  const Event& request = turn_.waiting.front();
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
  try {
    if (!send_answer(daemon_, request, *line)) return;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::not_found) throw;
    view_.say("That request was already answered or withdrawn.", ChatView::Style::yellow);
  }
  turn_.waiting.pop_front();
}

bool settle_standing(DaemonConnection& daemon, ChatView& view, const Interrupts* interrupts) {
  const auto standing = daemon.result_of<ChatStanding>("chat.standing");
  if (!standing.progress.empty()) view.say(trim(standing.progress));
  bool agreed = false;
  bool rejected = false;
  for (const ShownSubmission& each : standing.waiting) {
    const bool plan = each.kind == SubmissionKind::plan;
    view.say((plan ? "\nPlan: " : "\n") + each.title, ChatView::Style::bold);
    view.say(each.text);
    const auto answer = interrupts == nullptr
                            ? std::nullopt
                            : ask_agreement(view, plan ? "Approve this plan?" : "Confirm this set?", *interrupts);
    if (!answer) {
      view.say(fmt::format("It waits for `banyan inbox approve {0}` or `banyan inbox reject {0}`.", each.id));
    } else if (!daemon.result_of<AnsweredSubmission>("chat.answer", {{"id", each.id}, {"approve", *answer}}).answered) {
      view.say("That was already answered or replaced.", ChatView::Style::yellow);
    } else {
      (*answer ? agreed : rejected) = true;
    }
  }
  if (rejected) view.say("Tell the agent what should differ.", ChatView::Style::dim);
  return agreed && !rejected;
}

}  // namespace banyan
