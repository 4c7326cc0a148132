#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "agent/profile.h"
#include "api/shared_arguments.h"
#include "base/base64.h"
#include "base/error.h"
#include "base/mapped.h"
#include "base/text.h"
#include "chat/prompt.h"
#include "cli/chat_dialogs.h"
#include "cli/chat_repl.h"
#include "cli/commands.h"
#include "cli/image_input.h"

namespace banyan {
namespace {

/// Stops reading past the limit, which is then refused.
std::string prompt_on_stdin() {
  std::string text;
  std::array<char, 65536> buffer;
  while (text.size() <= 2 * prompt_limit) {
    const std::size_t count = read_some(STDIN_FILENO, buffer);
    if (count == 0) break;
    text.append(buffer.data(), count);
  }
  return std::string(trim(without_bom(text)));
}

/// Nothing if the chat is to be interactive.
std::optional<std::string> headless_prompt(const Invocation& invocation) {
  const auto given = arguments_from<ChatArguments>(invocation.arguments).prompt;
  if (!given && isatty(STDIN_FILENO) == 1) {
    if (person_at_console() && !invocation.options.json) return std::nullopt;
    throw Error(ErrorKind::usage, "an interactive chat needs stderr on the terminal, and takes no --json",
                "Give a prompt with -p.");
  }
  std::string text = given.value_or("-");
  if (text == "-") text = prompt_on_stdin();
  require_valid_prompt(text);
  return text;
}

void print_session_line(const GlobalOptions& options, json::object facts) {
  facts["type"] = "session";
  if (options.json) write_all(STDOUT_FILENO, public_json(facts) + '\n');
}

bool can_ask(const Invocation& invocation) { return person_at_console() && !invocation.options.json; }

std::vector<fs::path> image_files(const Invocation& invocation) {
  return mapped(arguments_from<ChatArguments>(invocation.arguments).image,
                [&](const std::string& path) { return invocation.caller.absolute(path); });
}

/// Read before a session is made for them.
Strings encoded_images(const Invocation& invocation) {
  return mapped(image_files(invocation), [](const fs::path& path) { return base64(read_image(path)); });
}

/// Without those that the terminal acts on.
json::object opening_arguments(const Invocation& invocation) {
  json::object arguments = invocation.arguments.as_object();
  for (const char* own : {"inbox", "image", "detach"}) arguments.erase(own);
  return arguments;
}

enum class WhoseTurn { users, others };

void say_how_to_answer(ChatView& view, const Event& request) {
  const char* verb = request.type == EventType::question ? "answer" : "approve";
  view.say(fmt::format("Waiting for `banyan inbox {0} {1}` or `banyan inbox reject {1}`.", verb, request.request));
}

/// Until no turn runs and all is shown. Ctrl-C cancels the user's turn; another's it leaves running, and gives false.
bool follow_turn(ChatFollower& follower, WhoseTurn whose) {
  LiveTerminal& terminal = follower.terminal();
  // Follow-ups that others have queued are no part of the user's turn.
  const auto over = [&] { return whose == WhoseTurn::users ? !follower.running() : !follower.busy(); };
  for (follower.catch_up(); !over();) {
    if (follower.pose()) {
      terminal.discard_keys();
      if (!terminal.attended()) say_how_to_answer(follower.view(), *follower.waiting());
    }
    if (follower.waiting() != nullptr && terminal.attended() && !terminal.has_keys()) {
      answer_waiting(follower, false);
      continue;
    }
    const auto key = follower.next_key({});
    if (!key || key->kind != Keystroke::Kind::interrupt) continue;
    if (whose == WhoseTurn::others) break;
    follower.daemon().call("chat.cancel");
  }
  follower.view().finish_words();
  return over();
}

/// Whether the last turn shown, if any, completed.
bool turn_completed(const FoldedTurn& turn) {
  if (turn.prompt && !turn.end) {
    throw Error(ErrorKind::failed, "the turn stopped, and its end could not be stored",
                "Check that the disk has room.");
  }
  return !turn.end || turn.end->outcome == EventOutcome::completed;
}

int run_headless_turn(ChatFollower& follower, const Invocation& invocation, const OpenedChat& opened,
                      const DraftedPrompt& prompt) {
  print_session_line(invocation.options,
                     {{"session", opened.session}, {"agent", opened.agent}, {"warnings", json_of(opened.warnings)}});
  follower.follow(opened.session, opened.last_seq, can_ask(invocation));
  const bool orchestrator = !opened.orchestrates.empty();
  if (orchestrator && opened.running) follower.view().say("The orchestrator is in a turn. Your prompt follows it.");
  const json::object arguments{
      {"text", prompt.text},
      {"images", to_array(prompt.images)},
      {"approve", json_of(opened.approve)},
      {"attended", can_ask(invocation) || arguments_from<ChatArguments>(invocation.arguments).inbox}};
  int patience = 20;
  for (bool begun = false; !begun;) {
    if (orchestrator && !follow_turn(follower, WhoseTurn::others))
      throw Error(ErrorKind::cancelled, "the prompt was not sent");
    try {
      follower.call("Sending", "chat.prompt", arguments);
      begun = true;
    } catch (const Error& refusal) {
      // A member may have woken it first, for a turn that is not recorded yet or has ended by now.
      if (orchestrator) follower.catch_up();
      if (follower.busy()) continue;
      if (!orchestrator || refusal.kind() != ErrorKind::refused || --patience == 0) throw;
      wait_readable({}, 50);
    }
  }
  follow_turn(follower, WhoseTurn::users);
  const bool completed = turn_completed(follower.turn());
  try {
    settle_standing(follower, false);
  } catch (const Error&) {
    if (completed) throw;  // Else the turn has told the cause.
  }
  return completed ? 0 : 1;
}

int run_chat(const Invocation& invocation) {
  const auto prompt = headless_prompt(invocation);
  const Strings images = encoded_images(invocation);
  ChatFollower follower(invocation);
  json::object arguments = opening_arguments(invocation);
  arguments.erase("prompt");
  if (const auto name = arguments_from<DirectionChatArguments>(invocation.arguments).name) {
    arguments["orchestrator"] = *name;
    arguments.erase("name");
  }
  const auto opened = follower.daemon().result_of<OpenedChat>("chat.open", arguments);
  if (prompt) return run_headless_turn(follower, invocation, opened, {*prompt, images});
  ChatRepl repl(follower, invocation, opened);
  for (const fs::path& image : image_files(invocation)) repl.draft().attach_file(image);
  repl.run();
  return 0;
}

int run_apply(const Invocation& invocation) {
  json::object arguments = opening_arguments(invocation);
  const auto given = arguments_from<ApplyChatArguments>(invocation.arguments);
  const bool one_turn = given.chat.prompt.has_value();
  if (one_turn) arguments["prompt"] = headless_prompt(invocation).value();
  ChatFollower follower(invocation);
  if (given.detach) {
    const Reply started = follower.daemon().call("apply.start", arguments);
    write_all(STDOUT_FILENO, invocation.options.json ? public_json(started.data) + '\n' : started.text);
    return 0;
  }
  const auto opened = follower.daemon().result_of<ApplyChat>("apply.open", arguments);
  follower.follow(opened.session, opened.last_seq, can_ask(invocation));
  settle_standing(follower, false);
  if (one_turn || !can_ask(invocation)) {
    return run_headless_turn(follower, invocation, opened, {opened.first_prompt.value()});
  }
  ChatRepl(follower, invocation, opened).run(opened.first_prompt.value());
  return 0;
}

int run_attach(const Invocation& invocation) {
  const std::string named = arguments_from<AttachArguments>(invocation.arguments).id;
  const std::string id = named.empty() ? invocation.options.session : named;
  if (id.empty())
    throw Error(ErrorKind::usage, "name the session to attach to", "`banyan session list` shows the ids.");
  ChatFollower follower(invocation);
  follower.daemon().use_session(id);
  const auto start = follower.daemon().result_of<EventPage>("chat.events");
  print_session_line(invocation.options, {{"session", start.session}});

  if (start.events.empty()) follower.view().say("This session has had no chat.");
  follower.view().show_prompts(true);
  follower.follow(start.session, 0, can_ask(invocation));
  if (!follow_turn(follower, WhoseTurn::others)) return 128 + SIGINT;
  return turn_completed(follower.turn()) ? 0 : 1;
}

}  // namespace

LocalCommand chat_command() { return {"chat", run_chat}; }

LocalCommand direction_chat_command() { return {"direction.chat", run_chat}; }

LocalCommand apply_command() { return {"proposal.apply", run_apply}; }

LocalCommand attach_command() { return {"session.attach", run_attach}; }

}  // namespace banyan
