#include "cli/chat_standing.h"

#include <fmt/format.h>
#include <unistd.h>

#include "api/session/chat_replies.h"
#include "base/text.h"
#include "cli/output.h"

namespace banyan {
namespace {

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
