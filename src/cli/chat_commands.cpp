#include <unistd.h>

#include <algorithm>
#include <array>

#include "agent/profile.h"
#include "api/shared_arguments.h"
#include "base/error.h"
#include "base/text.h"
#include "chat/prompt.h"
#include "cli/chat_follower.h"
#include "cli/chat_repl.h"
#include "cli/commands.h"

namespace banyan {
namespace {

struct ChatArguments {
  BANYAN_OPTION(std::optional<std::string>, prompt, "Run one turn and exit; - reads the prompt from stdin",
                .letter = 'p');
  BANYAN_OPTION(std::string, agent, "Which agent; see `banyan agent list`");
  BANYAN_OPTION(bool, continue_, "Resume the workspace's latest chat");
  BANYAN_OPTION(std::optional<Approval>, approve, "What the agent may do without asking: nothing, edits, or all");
  BANYAN_OPTION(bool, inbox, "With no terminal, let permission requests wait in `banyan inbox`");
  TaskArgument task;
  ScopeArguments scope;
  NoCheckpointsArgument checkpoints;
};
BOOST_DESCRIBE_STRUCT(ChatArguments, (), (prompt, agent, continue_, approve, inbox, task, scope, checkpoints));

struct DirectionChatArguments {
  BANYAN_POSITIONAL(std::optional<std::string>, name, "The direction, or mainline", .names = "direction");
  ChatArguments chat;
  BANYAN_OPTION(bool, fork, "Go on in a fork under today's workspace, without asking");
};
BOOST_DESCRIBE_STRUCT(DirectionChatArguments, (), (name, chat, fork));

struct ApplyChatArguments {
  BANYAN_POSITIONAL(std::string, proposal, "PROJECT/ID");
  ChatArguments chat;
  BANYAN_OPTION(bool, force, "Start although a prerequisite is not applied");
  BANYAN_OPTION(bool, detach, "Print the session's id and return; `banyan session attach` follows it");
};
BOOST_DESCRIBE_STRUCT(ApplyChatArguments, (), (proposal, chat, force, detach));

struct AttachArguments {
  BANYAN_OPTIONAL_POSITIONAL(std::string, id, "The session, unless -s names it");
};
BOOST_DESCRIBE_STRUCT(AttachArguments, (), (id));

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

int run_headless_turn(DaemonConnection& daemon, const Invocation& invocation, const OpenedChat& opened,
                      const std::string& prompt) {
  print_session_line(invocation.options,
                     {{"session", opened.session}, {"agent", opened.agent}, {"warnings", json_of(opened.warnings)}});
  const bool can_ask = person_at_console() && !invocation.options.json;
  ChatView view(invocation.options.json, invocation.caller.env);
  ChatFollower follower(daemon, view, can_ask);
  follower.start_after(opened.last_seq);
  const bool orchestrator = !opened.orchestrates.empty();
  if (opened.running) view.say("The orchestrator is in a turn. Your prompt follows it.");
  const Interrupts interrupts;
  const json::object arguments{{"text", prompt},
                               {"approve", json_of(opened.approve)},
                               {"attended", can_ask || arguments_from<ChatArguments>(invocation.arguments).inbox}};
  for (bool begun = false; !begun;) {
    if (orchestrator && !follower.watch(interrupts)) throw Error(ErrorKind::cancelled, "the prompt was not sent");
    try {
      daemon.call("chat.prompt", arguments);
      begun = true;
    } catch (const Error&) {
      // A member may have woken it first.
      if (!orchestrator || !follower.turn_running()) throw;
    }
  }
  const bool completed = follower.follow(&interrupts);
  try {
    settle_standing(daemon, view, nullptr);
  } catch (const Error&) {
    if (completed) throw;  // Else the turn has told the cause.
  }
  return completed ? 0 : 1;
}

int run_chat(const Invocation& invocation) {
  const auto prompt = headless_prompt(invocation);
  DaemonConnection daemon(invocation.caller, invocation.options, terminal_listeners());
  json::object arguments = invocation.arguments.as_object();
  arguments.erase("prompt");
  arguments.erase("inbox");
  if (const auto name = arguments_from<DirectionChatArguments>(invocation.arguments).name) {
    arguments["orchestrator"] = *name;
    arguments.erase("name");
  }
  const auto opened = daemon.result_of<OpenedChat>("chat.open", arguments);
  daemon.use_session(opened.session);
  if (prompt) return run_headless_turn(daemon, invocation, opened, *prompt);
  ChatRepl(daemon, invocation, opened).run();
  return 0;
}

int run_apply(const Invocation& invocation) {
  json::object arguments = invocation.arguments.as_object();
  arguments.erase("inbox");
  arguments.erase("detach");
  const auto given = arguments_from<ApplyChatArguments>(invocation.arguments);
  const bool one_turn = given.chat.prompt.has_value();
  if (one_turn) arguments["prompt"] = headless_prompt(invocation).value();
  DaemonConnection daemon(invocation.caller, invocation.options, terminal_listeners());
  if (given.detach) {
    const Reply started = daemon.call("apply.start", arguments);
    write_all(STDOUT_FILENO, invocation.options.json ? public_json(started.data) + '\n' : started.text);
    return 0;
  }
  const auto opened = daemon.result_of<ApplyChat>("apply.open", arguments);
  daemon.use_session(opened.session);
  ChatView view(invocation.options.json, invocation.caller.env);
  settle_standing(daemon, view, nullptr);

  if (one_turn || !person_at_console() || invocation.options.json) {
    return run_headless_turn(daemon, invocation, opened, opened.first_prompt.value());
  }
  ChatRepl(daemon, invocation, opened).run(opened.first_prompt.value());
  return 0;
}

int run_attach(const Invocation& invocation) {
  const std::string named = arguments_from<AttachArguments>(invocation.arguments).id;
  const std::string id = named.empty() ? invocation.options.session : named;
  if (id.empty())
    throw Error(ErrorKind::usage, "name the session to attach to", "`banyan session list` shows the ids.");
  DaemonConnection daemon(invocation.caller, invocation.options, terminal_listeners());
  daemon.use_session(id);
  const auto start = daemon.result_of<EventPage>("chat.events");
  print_session_line(invocation.options, {{"session", start.session}});

  ChatView view(invocation.options.json, invocation.caller.env);
  if (start.events.empty()) view.say("This session has had no chat.");
  view.show_prompts(true);
  return ChatFollower(daemon, view, person_at_console() && !invocation.options.json).follow() ? 0 : 1;
}

}  // namespace

LocalCommand chat_command() {
  return {{.name = "chat",
           .effect = Effect::executes,
           .summary = "Talk to an agent that works across the roots (the default command)",
           .params = params_of<ChatArguments>()},
          run_chat};
}

LocalCommand direction_chat_command() {
  auto params = params_of<DirectionChatArguments>();
  std::ranges::find(params, "continue", &Param::name)->help = "Refuse to start a new orchestrator";
  return {{.name = "direction.chat",
           .effect = Effect::executes,
           .summary = "Open or resume the chat with a direction's orchestrator",
           .params = std::move(params)},
          run_chat};
}

LocalCommand apply_command() {
  auto params = params_of<ApplyChatArguments>();
  std::erase_if(params, [](const Param& param) {
    return param.name == "continue" || param.name == "add_dir" || param.name == "no_sandbox";
  });
  std::ranges::find(params, "prompt", &Param::name)->help = "Add this to the instructions, run one turn and exit";
  return {{.name = "proposal.apply",
           .effect = Effect::executes,
           .summary = "Have an agent do a proposal's tasks, with only its project writable",
           .params = std::move(params)},
          run_apply};
}

LocalCommand attach_command() {
  return {{.name = "session.attach",
           .summary = "Print a chat's transcript and follow its running turn; Ctrl-C only detaches",
           .params = params_of<AttachArguments>()},
          run_attach};
}

}  // namespace banyan
