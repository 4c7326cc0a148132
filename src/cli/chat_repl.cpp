#include "cli/chat_repl.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "api/session/session_view.h"
#include "base/error.h"
#include "base/text.h"
#include "base/thread.h"
#include "cli/arguments.h"
#include "cli/help.h"
#include "governance/proposal_briefing.h"
#include "os/directories.h"

namespace banyan {
namespace {

/// As a shell would take it, for a path that a terminal quotes when a folder is dropped on it.
std::string without_quotes(const std::string& text) {
  const bool quoted = text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

std::string short_description(const Choice& choice) { return headline(choice.description, 80); }

}  // namespace

ChatRepl::ChatRepl(DaemonConnection& daemon, const Invocation& invocation, OpenedChat opened)
    : daemon_(daemon),
      invocation_(invocation),
      opened_(std::move(opened)),
      view_(false, invocation.caller.env),
      follower_(daemon, view_, true) {}

void ChatRepl::run(const std::string& first_prompt) {
  if (recall_conversation()) converse(first_prompt);
  view_.say(opened_.orchestrates.empty()
                ? "To resume: banyan chat -s " + opened_.session
                : fmt::format("Its work goes on without you. To resume: banyan direction chat {0}\n"
                              "To stop it: banyan direction stop {0}",
                              opened_.orchestrates),
            ChatView::Style::dim);
}

void ChatRepl::converse(std::string first_prompt) {
  start_agent();
  const Interrupts interrupts;
  LineEditor editor(private_directory(Directories::of(invocation_.caller).data) / "prompt-history", interrupts,
                    std::bind_front(&ChatRepl::mention_choices, this));
  for (;; first_prompt.clear()) {
    const auto line = first_prompt.empty() ? next_line(editor, interrupts) : first_prompt;
    if (!line || line == "/exit" || line == "/quit") break;
    try {
      if (!line->empty()) handle(*line, interrupts);
    } catch (const Error& error) {
      view_.say(describe(error), ChatView::Style::red);
    }
  }
}

/// What the user types, or a prompt to go on once the user has agreed to what the agent submitted.
std::optional<std::string> ChatRepl::next_line(LineEditor& editor, const Interrupts& interrupts) {
  try {
    const bool news = std::exchange(settled_seq_, follower_.last_shown()) != follower_.last_shown();
    if (news && settle_standing(daemon_, view_, &interrupts)) return std::string(go_on_prompt);
  } catch (const Error& error) {
    view_.say(describe(error), ChatView::Style::red);
  }
  view_.say("");
  return read_line(editor, interrupts);
}

/// An orchestrator begins turns by itself, which are shown as they come. What was typed comes back after them.
std::optional<std::string> ChatRepl::read_line(LineEditor& editor, const Interrupts& interrupts) {
  if (opened_.orchestrates.empty()) return editor.read(std::exchange(refused_, {}));
  const Wakeup news;
  std::jthread listener = start_thread([&, after = follower_.last_shown()](const std::stop_token& stop) {
    try {
      daemon_.call("chat.await", json::object{{"after", after}}, stop);
      news.raise();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
      // A line was entered, or the daemon has ended, and then no turn begins before the next line.
    }
  });
  auto line = editor.read(std::exchange(refused_, {}), news.fd());
  listener = {};
  refused_ = editor.take_unfinished();
  if (line == "" && wait_readable({news.fd()}, 0) == 0 && !watch_turns(interrupts)) return std::nullopt;
  return line;
}

/// False if the user leaves.
bool ChatRepl::watch_turns(const Interrupts& interrupts) {
  view_.show_prompts(true);
  const bool stayed = follower_.watch(interrupts);
  view_.show_prompts(false);
  return stayed;
}

bool ChatRepl::recall_conversation() {
  const std::int64_t recent = opened_.recent_seq;
  if (recent > 0) {
    view_.say("Earlier turns: banyan session attach " + opened_.session, ChatView::Style::dim);
  }
  follower_.start_after(recent);
  return watch_turns(Interrupts());
}

void ChatRepl::start_agent() {
  std::optional<AgentControls> controls;
  try {
    controls = call<AgentControls>("chat.controls");
  } catch (const Error&) {
    // A member may just have woken the orchestrator, whose agent is then starting anyway.
    if (opened_.orchestrates.empty() || !follower_.turn_running()) throw;
  }
  if (controls) follower_.follow();  // Starting may have left notices.
  std::vector<std::string> facts{"Agent " + opened_.agent, fmt::format("approve {}", word_of(opened_.approve))};
  for (const SelectorKind kind : selector_kinds) {
    const std::string current = controls ? controls->selector(kind).current : "";
    if (!current.empty()) facts.push_back(fmt::format("{} {}", word_of(kind), current));
  }
  view_.say(join(facts, ", ") + ". /help lists the commands.", ChatView::Style::dim);
}

void ChatRepl::handle(const std::string& line, const Interrupts& interrupts) {
  const std::string word = line.substr(0, line.find_first_of(" \n"));
  const std::string argument(trim(std::string_view(line).substr(word.size())));
  // "/etc/hosts is wrong" begins with a path, not a command.
  const bool is_command = word.rfind('/') == 0;
  if (word == "/help") {
    show_help();
  } else if (word == "/mode" || word == "/model") {
    show_or_select(word == "/mode" ? SelectorKind::mode : SelectorKind::model, argument);
  } else if (word == "/add-dir") {
    add_directory(without_quotes(argument));
  } else if (word == "/undo") {
    undo(argument);
  } else if (!is_command || agent_has_command(word.substr(1))) {
    send_prompt(line, interrupts);
  } else {
    throw Error(ErrorKind::usage, "there is no command " + word, "/help lists the commands.");
  }
}

void ChatRepl::send_prompt(const std::string& text, const Interrupts& interrupts) {
  refused_ = text;
  call("chat.prompt", {{"text", text}, {"attended", true}});
  refused_.clear();
  follower_.follow(&interrupts);
}

std::optional<TabChoices> ChatRepl::mention_choices(const std::string& before_cursor) try {
  auto found = daemon_.result_of<std::optional<Completion>>("mention.complete", json::object{{"text", before_cursor}});
  if (!found) return std::nullopt;
  return TabChoices{found->start, std::move(found->candidates), found->left_out};
} catch (const Error&) {
  return TabChoices();  // Sending the prompt reports the cause, a stale session for instance.
}

void ChatRepl::show_help() {
  view_.say(table({{"/mode [ID]", "List the agent's modes, or choose one"},
                   {"/model [ID]", "List the agent's models, or choose one"},
                   {"/add-dir DIR", "Go on in a fork of this session, with DIR as one more root"},
                   {"/undo", "Take back the last turn's changes; has the options of `banyan undo`"},
                   {"/exit", "Leave, as Ctrl-D does"},
                   {"@ and Tab", "Mention a file, a folder or git-changes"},
                   {"Ctrl-C", "Cancel your turn, or clear the line; in a turn that began by itself, leave"},
                   {"Alt-Enter", "Start another line"}}));
  const auto controls = call<AgentControls>("chat.controls");
  std::vector<std::vector<std::string>> rows;
  rows.reserve(controls.commands.size());
  for (const auto& command : controls.commands) {
    rows.push_back({'/' + command.id, short_description(command)});
  }
  if (!rows.empty()) view_.say(fmt::format("\nPassed on to {}:\n{}", opened_.agent, table(rows)));
}

void ChatRepl::show_or_select(SelectorKind kind, const std::string& id) {
  if (!id.empty()) {
    call("chat.select", {{"kind", word_of(kind)}, {"id", id}});
    view_.say(fmt::format("The {} is now {}.", word_of(kind), id));
    return;
  }
  const Selector selector = call<AgentControls>("chat.controls").selector(kind);
  std::vector<std::vector<std::string>> rows;
  rows.reserve(selector.choices.size());
  for (const auto& choice : selector.choices) {
    rows.push_back({(choice.id == selector.current ? "* " : "  ") + choice.id, short_description(choice)});
  }
  view_.say(rows.empty() ? fmt::format("{} offers no choice of {}.", opened_.agent, word_of(kind)) : table(rows));
}

void ChatRepl::add_directory(const std::string& directory) {
  if (directory.empty()) throw Error(ErrorKind::usage, "/add-dir needs a directory");
  opened_ = opened_.orchestrates.empty() ? open_fork(directory) : open_orchestrator_fork(directory);
  follower_.start_after(opened_.last_seq);
  start_agent();
}

OpenedChat ChatRepl::open_orchestrator_fork(const std::string& directory) {
  auto opened = call<OpenedChat>(
      "chat.open", {{"orchestrator", opened_.orchestrates}, {"fork", true}, {"add_dir", to_array({directory})}});
  daemon_.use_session(opened.session);
  return opened;
}

OpenedChat ChatRepl::open_fork(const std::string& directory) {
  const std::string parent = opened_.session;
  const std::string fork =
      daemon_.result_of<SessionSnapshot>("session.fork", json::object{{"add_dir", to_array({directory})}}).id;
  daemon_.call("chat.release");
  daemon_.use_session(fork);
  try {
    return call<OpenedChat>("chat.open", {{"scope_shown", true}});
  } catch (const Error&) {
    daemon_.use_session(parent);
    throw;
  }
}

void ChatRepl::undo(const std::string& options) {
  std::vector<std::string> words;
  for (const std::string_view word : split(options, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  ParsedArguments parsed = parse_arguments(find_operation("undo", false), std::move(words));
  if (parsed.help) return view_.say(command_help(find_operation("undo", false)));
  DaemonConnection own(invocation_.caller, {.session = opened_.session, .yes = parsed.options.yes},
                       terminal_listeners());
  if (const Reply reply = own.call("undo", std::move(parsed.values)); !reply.text.empty()) view_.say(reply.text);
}

bool ChatRepl::agent_has_command(const std::string& name) {
  return std::ranges::count(call<AgentControls>("chat.controls").commands, name, &Choice::id) > 0;
}

}  // namespace banyan
