#include "cli/chat_repl.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "base/mapped.h"
#include "base/scope_exit.h"
#include "base/text.h"
#include "cli/chat_dialogs.h"
#include "cli/chat_status.h"
#include "governance/proposal_briefing.h"
#include "os/directories.h"

namespace banyan {
namespace {

constexpr Timestamp state_age_in_turn_ms = 2000;
constexpr std::size_t most_commands_shown = 8;

}  // namespace

ChatRepl::ChatRepl(ChatFollower& follower, const Invocation& invocation, OpenedChat opened)
    : follower_(follower),
      view_(follower.view()),
      invocation_(invocation),
      opened_(std::move(opened)),
      draft_(invocation.caller, private_directory(Directories::of(invocation.caller).data) / "prompt-history",
             std::bind_front(&ChatRepl::complete, this)) {
  const auto typing = [this](const Keystroke& key) { return key.kind == Keystroke::Kind::editing && draft_.edit(key); };
  const auto waiting_footer = [this] {
    Footer shown = footer();
    shown.prompt = {"» ", Style::dim};
    return shown;
  };
  follower_.set_meanwhile({waiting_footer, typing});
}

void ChatRepl::run(const std::string& first_prompt) {
  enter_chat(opened_, true);
  if (!follower_.terminal().has_keyboard()) {
    view_.print({status_line(follower_.chat(), state_, opened_.approve, Screen::columns(STDERR_FILENO))});
  }
  view_.say("/help lists the commands and the keys.", Style::dim);
  if (!first_prompt.empty()) reporting_errors([&] { send({first_prompt}, false); });
  while (!leaving_) reporting_errors([this] { step(); });
  view_.finish_words();
  draft_.take();
  view_.say(
      opened_.orchestrates.empty()
          ? fmt::format("{}To resume: banyan chat -s {}", follower_.busy() ? "The turn goes on. " : "", opened_.session)
          : fmt::format("Its work goes on without you. To resume: banyan direction chat {0}\n"
                        "To stop it: banyan direction stop {0}",
                        opened_.orchestrates),
      Style::dim);
}

void ChatRepl::reporting_errors(const std::function<void()>& work) try { work(); } catch (const Error& error) {
  view_.say(describe(error), Style::red);
}

void ChatRepl::enter_chat(OpenedChat opened, bool recall) {
  opened_ = std::move(opened);
  follower_.follow(opened_.session, recall ? opened_.recent_seq : opened_.last_seq, true);
  if (recall && opened_.recent_seq > 0)
    view_.say("Earlier turns: banyan session attach " + opened_.session, Style::dim);
  view_.show_prompts(true);
  follower_.catch_up();
  // A terminal that edits lines by itself has shown each already.
  view_.show_prompts(follower_.terminal().has_keyboard() || !opened_.orchestrates.empty());
  own_turn_ = false;
  settled_seq_ = 0;
  follower_.chat();
  refresh_state();
  if (follower_.busy()) return;
  try {
    controls();
  } catch (const Error&) {
    // A member may just have woken the orchestrator, whose agent is then starting anyway.
    follower_.catch_up();
    if (opened_.orchestrates.empty() || !follower_.busy()) throw;
  }
  follower_.catch_up();  // Starting may have left notices.
}

void ChatRepl::refresh_state() {
  state_seq_ = follower_.last_shown();
  state_time_ = follower_.busy() ? now() : 0;
  state_ = follower_.daemon().result_of<ChatState>("chat.state");
}

Reply ChatRepl::call(std::string_view activity, std::string_view operation, json::object arguments,
                     ChatFollower::OnInterrupt on_interrupt) {
  arguments["approve"] = json_of(opened_.approve);
  return follower_.call(activity, operation, std::move(arguments), on_interrupt);
}

void ChatRepl::step() {
  const bool busy = follower_.busy();
  const bool news = state_seq_ != follower_.last_shown();
  const bool ended = state_time_ != 0 && follower_.turn().end;
  if (busy ? news && now() - state_time_ > state_age_in_turn_ms : news || ended) refresh_state();
  if (!busy) own_turn_ = false;
  // What has been typed comes first: it was not meant for a question that has yet to be shown.
  if (!follower_.terminal().has_keys()) {
    if (put_request()) return;
    if (!busy && std::exchange(settled_seq_, follower_.last_shown()) != follower_.last_shown()) {
      if (settle_standing(follower_, draft_.empty())) send({std::string(go_on_prompt)}, false);
      return;
    }
  }
  if (const auto key = follower_.next_key(footer())) press(*key);
}

/// False while the keys are the draft's.
bool ChatRepl::put_request() {
  const bool live = follower_.terminal().has_keyboard();
  if (follower_.pose()) {
    writing_ = live && !draft_.empty();
    if (!live) follower_.terminal().discard_keys();
    return true;
  }
  if (follower_.waiting() == nullptr) writing_ = false;
  if (follower_.waiting() == nullptr || writing_) return false;
  const std::string request = follower_.waiting()->request;
  follower_.terminal().set_title("? " + state_.title);
  const auto typed = answer_waiting(follower_, live);
  if (typed) draft_.insert(*typed);
  writing_ = live && typed && follower_.waiting() != nullptr && follower_.waiting()->request == request;
  return true;
}

Footer ChatRepl::footer() {
  const bool busy = follower_.busy();
  if (!follower_.terminal().has_keyboard()) return busy ? Footer() : draft_.footer({"> "});
  follower_.terminal().set_title(fmt::format("{}{}", busy ? "… " : "", state_.title.empty() ? "banyan" : state_.title));
  const std::size_t columns = Screen::columns(STDERR_FILENO);
  Footer shown = draft_.footer({busy ? "» " : "> ", Style::cyan});
  StyledLines lines;
  if (!sending_.empty()) lines.push_back(StyledLine("  " + headline(sending_), Style::dim).cut(columns));
  append_lines(lines, queue_lines(follower_.queue(), state_.can_steer, columns));
  if (shown.above.empty()) append_lines(lines, hints(columns));
  lines.push_back(status_line(follower_.chat(), state_, opened_.approve, columns));
  shown.above.insert(shown.above.begin(), lines.begin(), lines.end());
  return shown;
}

StyledLines ChatRepl::hints(std::size_t columns) const {
  const std::string typed = draft_.typed();
  if (follower_.waiting() != nullptr) {
    return {StyledLine("  The agent waits for you. Tab goes to its request, and keeps your line.", Style::yellow)
                .cut(columns)};
  }
  if (idle_key_ == Keystroke::Kind::interrupt) return {StyledLine("  Ctrl-C again leaves", Style::dim)};
  if (idle_key_ == Keystroke::Kind::escape) return {StyledLine("  Esc again rewinds", Style::dim)};
  std::vector<Strings> rows;
  if (typed.starts_with('/')) {
    for (const Choice& command : commands_like(typed))
      rows.push_back({"  " + command.id, headline(command.description)});
    if (rows.size() > most_commands_shown) {
      const std::size_t rest = rows.size() - most_commands_shown;
      rows.resize(most_commands_shown);
      rows.push_back({fmt::format("  {} more", rest)});
    }
  } else if (follower_.busy() && !typed.empty()) {
    rows.push_back({state_.can_steer ? "  Enter queues it for the next turn · Ctrl-S steers this one"
                                     : "  Enter queues it for the next turn"});
  }
  return mapped(styled_lines(table(rows), Style::dim), [&](const StyledLine& line) { return line.cut(columns); });
}

void ChatRepl::press(const Keystroke& key) {
  using Kind = Keystroke::Kind;
  const bool again = std::exchange(idle_key_, std::nullopt) == key.kind;
  if (key.kind == Kind::up && draft_.empty() && !follower_.queue().queue.empty()) return take_back_queued();
  if (draft_.edit(key)) return;
  switch (key.kind) {
    case Kind::enter:
      if (!draft_.continue_line()) submit(false);
      break;
    case Kind::send_now:
      submit(true);
      break;
    case Kind::tab:
      if (!draft_.complete() && !std::exchange(writing_, false)) draft_.insert("\t");
      break;
    case Kind::back_tab:
      choose_approval(opened_.approve == Approval::ask ? "edits" : "ask");
      break;
    case Kind::escape:
      if (follower_.busy()) {
        follower_.daemon().call("chat.cancel");
      } else if (again) {
        rewind();
      } else if (draft_.empty()) {
        idle_key_ = key.kind;
      }
      break;
    case Kind::interrupt:
      interrupt(again);
      break;
    case Kind::end_of_input:
    case Kind::closed:
      leaving_ = true;
      break;
    default:
      break;
  }
}

void ChatRepl::interrupt(bool again) {
  if (follower_.busy() && (own_turn_ || opened_.orchestrates.empty())) {
    follower_.daemon().call("chat.cancel");
  } else if (!draft_.empty()) {
    draft_.take();
  } else if (again || follower_.busy()) {
    leaving_ = true;
  } else {
    idle_key_ = Keystroke::Kind::interrupt;
  }
}

void ChatRepl::submit(bool steer) {
  writing_ = false;
  const DraftedPrompt prompt = draft_.take();
  if (prompt.text.empty()) {
    if (!follower_.queue().queue.empty() && (steer || !follower_.busy())) send_first_queued();
  } else if (!run_command(prompt.text)) {
    send(prompt, steer);
  }
}

void ChatRepl::send(const DraftedPrompt& prompt, bool steer) {
  sending_ = prompt.text;
  const ScopeExit sent([this] { sending_.clear(); });
  json::object arguments{{"text", prompt.text}, {"images", to_array(prompt.images)}, {"attended", true}};
  arguments[steer ? "steer" : "queue"] = true;
  try {
    call("Sending", "chat.prompt", std::move(arguments));
  } catch (const Error&) {
    if (follower_.terminal().has_keyboard()) draft_.restore(prompt);
    throw;
  }
  own_turn_ = true;
  follower_.catch_up();
}

void ChatRepl::send_first_queued() {
  call("Sending", "chat.queue.send", {{"id", follower_.queue().queue.front().id}, {"attended", true}});
  own_turn_ = true;
  follower_.catch_up();
}

/// It leaves the queue, or the turn's end would send it half edited.
void ChatRepl::take_back_queued() {
  follower_.catch_up();  // Another client may have edited it.
  if (follower_.queue().queue.empty()) return;
  const FollowUp last = follower_.queue().queue.back();
  follower_.daemon().call("chat.queue.remove", json::object{{"id", last.id}});
  draft_.restore({last.text, mapped(last.images, &PromptImage::id)});
  follower_.catch_up();
}

std::optional<Completion> ChatRepl::complete(const std::string& before_cursor) try {
  if (const auto commands = commands_like(before_cursor); !commands.empty()) {
    return Completion{
        0, mapped(commands, [&](const Choice& each) { return each.id + (commands.size() == 1 ? " " : ""); })};
  }
  return follower_.daemon().result_of<std::optional<Completion>>("mention.complete",
                                                                 json::object{{"text", before_cursor}});
} catch (const Error&) {
  return Completion();  // Sending the prompt reports the cause, a stale session for instance.
}

}  // namespace banyan
