#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "api/command_words.h"
#include "api/session/attention.h"
#include "base/error.h"
#include "base/mapped.h"
#include "base/spelling.h"
#include "base/text.h"
#include "cli/chat_dialogs.h"
#include "cli/chat_repl.h"
#include "cli/chat_status.h"
#include "cli/help.h"

namespace banyan {
namespace {

/// As a shell would take it, for a path that a terminal quotes when a folder is dropped on it.
std::string without_quotes(const std::string& text) {
  const bool quoted = text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

std::pair<std::string, std::string> first_word_and_rest(const std::string& line) {
  const std::string word = line.substr(0, line.find_first_of(" \n"));
  return {word, std::string(trim(std::string_view(line).substr(word.size())))};
}

/// Nothing if the user leaves it as it is.
std::optional<std::string> pick_choice(ChatFollower& chat, const std::string& question, const Selector& offered) {
  Menu menu{.question = question};
  for (const Choice& choice : offered.choices) {
    if (choice.id == offered.current) menu.pointed = menu.entries.size();
    const std::string detail = choice.description == choice.id ? "" : headline(choice.description, 100);
    menu.entries.push_back({choice.id + (choice.id == offered.current ? " ✓" : ""), detail, {choice.id}});
  }
  const auto entry = pick(chat, std::move(menu));
  return entry ? std::optional(offered.choices[*entry].id) : std::nullopt;
}

StyledLines described_rows(const std::vector<Choice>& rows) {
  constexpr std::size_t name_columns = 20;
  StyledLines lines;
  for (const Choice& row : rows) {
    append_lines(lines, hanging({fmt::format("{:<{}} ", row.id, name_columns)},
                                {{headline(row.description, 160), Style::dim}}, Screen::columns(STDERR_FILENO)));
  }
  return lines;
}

std::string menu_title(std::string_view text, std::size_t beside) {
  const std::size_t columns = std::clamp<std::size_t>(Screen::columns(STDERR_FILENO), beside + 20, 200);
  return StyledLine(headline(text)).cut(columns - beside).encoded(false);
}

/// Shows what would become of the files, and adds the user's choice to the arguments. False if the user backs out.
bool agree_on_rewind(ChatFollower& chat, json::object& arguments) {
  const auto preview = [&] {
    json::object trial = arguments;
    trial["dry_run"] = true;
    const Reply reply = chat.call("Comparing", "chat.rewind", std::move(trial));
    const auto planned = from_json<Rewound>(reply.data);
    if (!planned.files.empty() || !planned.git.empty()) chat.view().say(reply.text);
    return planned;
  };
  Menu menu{.question = "Take back:",
            .entries = {{"The conversation and the files"}, {"The conversation alone"}},
            .pointed = 0};
  try {
    const Rewound planned = preview();
    if (planned.files.empty() && planned.git.empty() && planned.conflicts.empty()) return true;
    if (!planned.conflicts.empty()) {
      arguments["except_changed"] = true;
      preview();
      menu.entries.front().name += ", except those changed since";
    }
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::refused) throw;
    chat.view().say(describe(error), Style::yellow);
    menu.entries.erase(menu.entries.begin());
  }
  const auto entry = pick(chat, menu);
  arguments["keep_files"] = entry == menu.entries.size() - 1;
  return entry.has_value();
}

}  // namespace

std::span<const ChatRepl::SlashCommand> ChatRepl::slash_commands() {
  using Text = const std::string&;
  static const std::vector<SlashCommand> commands{
      {"/model", "[ID]", "Choose the agent's model", [](ChatRepl& chat, Text id) { chat.choose_option("model", id); }},
      {"/mode", "[ID]", "Choose the agent's mode", [](ChatRepl& chat, Text id) { chat.choose_option("mode", id); }},
      {"/effort", "[ID]", "Choose how hard the model reasons",
       [](ChatRepl& chat, Text id) { chat.choose_option("effort", id); }},
      {"/option", "[ID [VALUE]]", "Set any of the agent's options",
       [](ChatRepl& chat, Text words) { chat.choose_any_option(words); }},
      {"/approve", "[LEVEL]", "Choose what the agent may do without asking",
       [](ChatRepl& chat, Text word) { chat.choose_approval(word); }},
      {"/rewind", "", "Go back to an earlier prompt, with the files", [](ChatRepl& chat, Text) { chat.rewind(); }},
      {"/undo", "", "Take back the last turn's changes; has the options of `banyan undo`",
       [](ChatRepl& chat, Text options) { chat.run_operation("undo", options); }},
      {"/usage", "", "Show the context, tokens and cost",
       [](ChatRepl& chat, Text) {
         chat.refresh_state();
         chat.view_.say(usage_report(chat.follower_.chat(), chat.state_.usage));
       }},
      {"/output", "", "Show all that the last command printed",
       [](ChatRepl& chat, Text) { chat.view_.show_last_output(); }},
      {"/image", "FILE", "Attach an image to the next prompt",
       [](ChatRepl& chat, Text path) {
         if (path.empty()) throw Error(ErrorKind::usage, "/image needs a file");
         chat.draft_.attach_file(chat.invocation_.caller.absolute(without_quotes(path)));
       }},
      {"/rename", "TITLE", "Give this chat a title", [](ChatRepl& chat, Text title) { chat.rename(title); }},
      {"/resume", "[WORDS]", "Go to another chat, or search them",
       [](ChatRepl& chat, Text words) { chat.resume(words); }},
      {"/new", "", "Begin another chat here", [](ChatRepl& chat, Text) { chat.begin_anew(); }},
      {"/add-dir", "DIR", "Go on in a fork of this session, with DIR as one more root",
       [](ChatRepl& chat, Text path) { chat.add_directory(without_quotes(path)); }},
      {"/help", "", "List the commands and the keys", [](ChatRepl& chat, Text) { chat.show_help(); }},
      {"/exit", "", "Leave, as Ctrl-D does", [](ChatRepl& chat, Text) { chat.leaving_ = true; }}};
  return commands;
}

bool ChatRepl::run_command(const std::string& line) {
  auto [word, argument] = first_word_and_rest(line);
  if (line.starts_with('!') && line.size() > 1 && std::isalpha(static_cast<unsigned char>(line[1])) != 0) {
    throw Error(
        ErrorKind::usage, "the chat runs no commands of yours, and did not send this line",
        fmt::format("In another terminal, run `banyan run -s {} -- {}`.", opened_.session, headline(line.substr(1))));
  }
  // "/etc/hosts is wrong" begins with a path, not a command.
  if (word.rfind('/') != 0) return false;
  if (word == "/quit") word = "/exit";
  if (word == "/cost") word = "/usage";
  // The agent's own would leave it with another conversation than the transcript has.
  if (word == "/clear") word = "/new";
  const auto commands = slash_commands();
  if (const auto own = std::ranges::find(commands, word, &SlashCommand::name); own != commands.end()) {
    own->run(*this, argument);
    return true;
  }
  if (std::ranges::count(controls().commands, word.substr(1), &Choice::id) > 0) return false;
  throw Error(ErrorKind::usage, "there is no command " + word,
              did_you_mean(word, mapped(commands_like("/"), &Choice::id)) + "/help lists the commands.");
}

std::vector<Choice> ChatRepl::commands_like(std::string_view start) const {
  std::vector<Choice> found;
  const auto consider = [&](const std::string& name, const std::string& summary) {
    if (!start.empty() && name.starts_with(start) && std::ranges::count(found, name, &Choice::id) == 0)
      found.push_back({name, summary});
  };
  for (const SlashCommand& command : slash_commands()) consider(command.name, command.summary);
  if (!state_.controls) return found;
  for (const Choice& command : state_.controls->commands) {
    if (!command.id.starts_with('_')) consider('/' + command.id, command.description);
  }
  return found;
}

AgentControls ChatRepl::controls() {
  const Reply reply = call("Starting " + opened_.agent, "chat.controls", {}, ChatFollower::OnInterrupt::stop);
  refresh_state();
  return from_json<AgentControls>(reply.data);
}

void ChatRepl::show_help() {
  view_.print(described_rows(mapped(slash_commands(), [](const SlashCommand& command) {
    return Choice{command.name + ' ' + command.arguments, command.summary};
  })));
  view_.print({{}});
  view_.print(described_rows({{"@ and Tab", "Mention a file, a folder or git-changes"},
                              {"Ctrl-V", "Paste an image; you can also drop its file here"},
                              {"Alt-Enter, \\ Enter", "Start another line"},
                              {"Enter, Ctrl-S", "During a turn: queue a follow-up, or steer the turn with it"},
                              {"Up, Ctrl-R", "Edit the last follow-up, or find an earlier prompt"},
                              {"Esc, Ctrl-C", "Cancel the turn. Else Ctrl-C clears the line, and Esc twice rewinds"},
                              {"Shift-Tab", "Switch between asking for edits and granting them"}}));
  controls();
  std::vector<Choice> passed_on = commands_like("/");
  passed_on.erase(passed_on.begin(), passed_on.begin() + std::ssize(slash_commands()));
  if (passed_on.empty()) return;
  view_.print({{}});
  view_.say(fmt::format("Passed on to {}: {}", opened_.agent, join(mapped(passed_on, &Choice::id), " ")));
}

void ChatRepl::choose_option(const std::string& name, std::string id) {
  if (id.empty()) {
    const AgentControls offered = controls();
    const AgentOption* option = offered.option(name);
    if (option == nullptr || option->choices.empty()) {
      return view_.say(fmt::format("{} offers no choice of {}.", opened_.agent, name));
    }
    id = pick_choice(follower_, fmt::format("Which {}?", name), *option).value_or("");
    if (id.empty()) return;
  }
  call("Setting the " + name, "chat.select", {{"kind", name}, {"id", id}}, ChatFollower::OnInterrupt::stop);
  view_.say(fmt::format("The {} is now {}.", name, id));
  refresh_state();
}

void ChatRepl::choose_any_option(const std::string& words) {
  const auto [name, id] = first_word_and_rest(words);
  if (!name.empty()) return choose_option(name, id);
  const Selector all{"", mapped(controls().options, [](const AgentOption& option) {
                       return Choice{option.id, fmt::format("{}: {}", option.name, option.current)};
                     })};
  if (all.choices.empty()) return view_.say(opened_.agent + " offers no options.");
  if (const auto chosen = pick_choice(follower_, "Which option?", all)) choose_option(*chosen, "");
}

void ChatRepl::choose_approval(const std::string& word) {
  const Selector levels{
      std::string(word_of(opened_.approve)),
      {{"ask", "Nothing"}, {"edits", "Reading and changing files"}, {"all", "Everything in the sandbox"}}};
  const auto chosen = word.empty() ? pick_choice(follower_, "Granted without asking:", levels) : word;
  if (!chosen) return;
  const auto level = enum_named<Approval>(*chosen);
  if (!level) throw Error(ErrorKind::usage, "/approve takes ask, edits or all");
  follower_.call("Saving", "chat.approve", {{"approve", *chosen}});
  opened_.approve = *level;
  if (follower_.busy() || !follower_.terminal().has_keyboard()) {
    view_.say(fmt::format("From the next turn on: approve {}.", *chosen));
  }
}

void ChatRepl::rewind() {
  if (follower_.busy()) throw Error(ErrorKind::refused, "a turn is running", "Esc cancels it.");
  auto prompts = follower_.daemon().result_of<PromptList>("chat.prompts").prompts;
  std::erase_if(prompts, [](const Event& prompt) { return prompt.resumed; });
  if (prompts.empty()) return view_.say("There is no prompt to go back to.");
  const auto entries = mapped(
      prompts, [](const Event& prompt) { return MenuEntry{menu_title(prompt.text, 24), time_ago(prompt.time)}; });
  const auto entry =
      pick(follower_, {.question = "Go back to before:", .entries = entries, .pointed = entries.size() - 1});
  if (!entry) return;

  json::object arguments{{"seq", prompts[*entry].seq}};
  if (!agree_on_rewind(follower_, arguments)) return;
  const Reply reply = call_apart({.session = opened_.session, .yes = true}, "chat.rewind", std::move(arguments));
  const auto done = from_json<Rewound>(reply.data);
  view_.say(reply.text, Style::dim);
  follower_.catch_up();
  if (done.rewound) draft_.restore({done.text, mapped(done.images, &PromptImage::id)});
}

void ChatRepl::rename(const std::string& title) {
  if (title.empty()) throw Error(ErrorKind::usage, "/rename needs a title");
  follower_.call("Saving", "session.rename", {{"title", title}});
  refresh_state();
  view_.say(fmt::format("The title is now \"{}\".", state_.title));
}

GlobalOptions ChatRepl::place_of_chat() {
  const ListedChat& chat = follower_.chat();
  return {.workspace = chat.workspace, .direction = chat.direction};
}

void ChatRepl::resume(const std::string& words) {
  DaemonConnection own(invocation_.caller, {.workspace = place_of_chat().workspace}, {});
  auto chats = ChatFollower::list_chats(own, {{"search", words}});
  std::erase_if(chats, [&](const ListedChat& chat) {
    return chat.id == opened_.session || chat.title.empty() || !chat.role.empty();
  });
  if (chats.empty()) return view_.say(words.empty() ? "There is no other chat." : "No other chat has these words.");
  const auto entries = mapped(chats, [](const ListedChat& chat) {
    Strings facts{chat.used_at.substr(0, chat.used_at.find('T')), chat.direction};
    if (chat.attention != Attention::idle) facts.emplace_back(attention_words(chat.attention));
    std::erase(facts, "");
    const std::string detail = join(facts, ", ");
    return MenuEntry{menu_title(chat.title, detail.size() + 9), detail};
  });
  if (const auto entry = pick(follower_, {.question = "Which chat?", .entries = entries, .pointed = 0}))
    switch_to(chats[*entry].id, true);
}

void ChatRepl::begin_anew() {
  if (!opened_.orchestrates.empty()) {
    throw Error(ErrorKind::refused, "a direction has one orchestrator", "`banyan chat` begins an ordinary chat.");
  }
  json::object arguments{{"agent", opened_.agent}, {"approve", json_of(opened_.approve)}};
  for (const auto& [option, value] : state_.chosen) {
    if (option == "model" || option == "effort") arguments[option] = value;
  }
  Caller caller = invocation_.caller;
  if (follower_.chat().workspace.empty() && !follower_.chat().roots.empty())
    caller.cwd = follower_.chat().roots.front().path;
  DaemonConnection own(caller, place_of_chat(), follower_.listeners());
  OpenedChat opened;
  follower_.wait_for("Opening",
                     [&](const std::stop_token&) { opened = own.result_of<OpenedChat>("chat.open", arguments); });
  switch_to(opened.session, false);
}

/// The chat stays as it is if the other cannot be opened.
void ChatRepl::switch_to(const std::string& session, bool recall) {
  DaemonConnection& daemon = follower_.daemon();
  const std::string left = opened_.session;
  daemon.call("chat.release");
  daemon.use_session(session);
  OpenedChat opened;
  try {
    opened = from_json<OpenedChat>(call("Opening", "chat.open", {{"scope_shown", true}}).data);
  } catch (const Error&) {
    daemon.use_session(left);
    throw;
  }
  view_.finish_words();
  view_.say(fmt::format("Left {}{}. This is {}.", left, follower_.busy() ? ", whose turn goes on" : "", session),
            Style::dim);
  enter_chat(std::move(opened), recall);
}

void ChatRepl::add_directory(const std::string& directory) {
  if (directory.empty()) throw Error(ErrorKind::usage, "/add-dir needs a directory");
  json::object arguments{{"add_dir", to_array({directory})}};
  if (opened_.orchestrates.empty()) {
    return switch_to(string_at(follower_.call("Forking", "session.fork", std::move(arguments)).data, "id"), false);
  }
  arguments["orchestrator"] = opened_.orchestrates;
  arguments["fork"] = true;
  enter_chat(from_json<OpenedChat>(call("Forking", "chat.open", std::move(arguments)).data), false);
}

void ChatRepl::run_operation(std::string_view name, const std::string& options) {
  std::vector<std::string> words;
  for (const std::string_view word : split(options, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  const Operation& operation = find_operation(name, false);
  ParsedArguments parsed = parse_arguments(operation, std::move(words));
  if (parsed.help) return view_.say(command_help(operation));
  view_.say(call_apart({.session = opened_.session, .yes = parsed.options.yes}, name, std::move(parsed.values)).text);
}

Reply ChatRepl::call_apart(const GlobalOptions& options, std::string_view operation, json::object arguments) {
  DaemonConnection own(invocation_.caller, options, follower_.listeners());
  Reply reply;
  follower_.wait_for("Working", [&](const std::stop_token&) { reply = own.call(operation, std::move(arguments)); });
  return reply;
}

}  // namespace banyan
