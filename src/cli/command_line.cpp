#include "cli/command_line.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "api/command_words.h"
#include "api/hints.h"
#include "api/page_types.h"
#include "base/error.h"
#include "base/spelling.h"
#include "base/text.h"
#include "base/version.h"
#include "cli/command_guide.h"
#include "cli/commands.h"
#include "cli/completion.h"
#include "cli/help.h"
#include "cli/output.h"
#include "cli/progress_line.h"
#include "os/console.h"

namespace banyan {
namespace {

bool asks_for_help(const std::vector<std::string>& arguments) {
  return skip_global_options(arguments, 0) == arguments.size() &&
         std::ranges::any_of(arguments, [](const std::string& word) { return word == "--help" || word == "-h"; });
}

int execute(const Operation& command, std::vector<std::string> arguments) {
  ParsedArguments parsed;
  try {
    parsed = parse_arguments(command, std::move(arguments));
  } catch (const Error& error) {
    throw Error(ErrorKind::usage, error.what(), error.hint() + "Usage: " + usage_line(command));
  }
  if (parsed.help) return print_reply({command_help(command)}, {});

  const Invocation invocation{Caller::current(), parsed.options, std::move(parsed.values)};
  for (const LocalCommand& local : local_commands()) {
    if (local.name == command.name) return local.run(invocation);
  }
  ProgressLine progress;
  DaemonConnection daemon(invocation.caller, invocation.options, progress.around(terminal_listeners()));
  // What reads the output, such as a pager, may have the screen.
  if (isatty(STDOUT_FILENO) != 0) progress.show("working");
  Reply reply = daemon.call(command.name, invocation.arguments);
  // What only reads may print the user's own text.
  if (command.effect != Effect::reads) reply.text = with_options_in_hints(reply.text, invocation.options);
  progress.show("");
  return print_reply(reply, invocation.options);
}

/// A second word is tried without its group too, as in `banyan merge`.
std::string command_meant(const CommandTable& commands, const std::string& typed) {
  std::vector<std::string> names;
  std::vector<std::string> in_groups;
  for (const Operation* command : commands) {
    if (command->door != Door::command) continue;
    const std::string words = words_of(*command);
    names.push_back(typed.find(' ') == std::string::npos ? words.substr(0, words.find(' ')) : words);
    if (words.ends_with(' ' + typed)) in_groups.push_back(words);
  }
  return in_groups.empty() ? did_you_mean(typed, names) : fmt::format("Did you mean {}? ", join_some(in_groups, 3));
}

/// Plain `banyan`, in a folder of repositories. Empty unless the user takes the offer.
std::string offered_workspace() {
  if (!person_at_console()) return {};
  DaemonConnection daemon(Caller::current(), {}, terminal_listeners());
  return daemon.bound_to_session() ? "" : daemon.result_of<std::string>("folder.offer");
}

int find_and_execute(std::vector<std::string> arguments) {
  if (const std::string workspace = arguments.empty() ? offered_workspace() : ""; !workspace.empty())
    arguments = {"--workspace=" + workspace};
  if (arguments == std::vector<std::string>{"--version"}) return print_reply({fmt::format("banyan {}", version())}, {});
  if (arguments == std::vector<std::string>{"--page-types"}) return print_reply({page_types()}, {});
  if (!arguments.empty() && arguments.front() == "--complete") {
    const auto candidates = complete_word({arguments.begin() + 1, arguments.end()});
    return candidates.empty() ? 1 : print_reply({join(candidates, "\n")}, {});
  }
  const CommandTable commands = all_commands();
  std::string name = take_word(arguments);
  if (name == "help") {
    arguments.emplace_back("--help");
    name = take_word(arguments);
    if (name == "all") return print_reply({group_help(commands, "")}, {});
  }
  const bool group = is_group(commands, name);
  if (group) {
    if (const std::string second = take_word(arguments); !second.empty()) name += "." + second;
  }
  if (const Operation* command = command_named(commands, name.empty() && !asks_for_help(arguments) ? "chat" : name)) {
    return execute(*command, std::move(arguments));
  }

  const std::string first = name.substr(0, name.find('.'));
  if (name == first && (group || name.empty())) {
    if (name.empty()) return print_reply({std::string(command_overview())}, {});
    if (asks_for_help(arguments)) return print_reply({group_help(commands, name)}, {});
    print_notice(group_help(commands, name));
    return 2;
  }
  if (group) name[first.size()] = ' ';
  if (!group && command_meant(commands, name).empty() &&
      (arguments.size() > 1 || name.find(' ') != std::string::npos)) {
    throw Error(ErrorKind::usage, "unknown command: " + name,
                "To ask the agent, run `banyan -p TEXT`. `banyan --help` lists the commands.");
  }
  throw Error(
      ErrorKind::usage, "unknown command: " + name,
      fmt::format("{}`banyan {}--help` lists the commands.", command_meant(commands, name), group ? first + " " : ""));
}

}  // namespace

int run_command_line(std::vector<std::string> arguments) {
  (void)std::signal(SIGPIPE, SIG_IGN);
  try {
    return find_and_execute(std::move(arguments));
  } catch (const std::exception& error) {
    print_notice(describe(error));
    const auto* known = dynamic_cast<const Error*>(&error);
    return known != nullptr && known->kind() == ErrorKind::usage ? 2 : 1;
  }
}

}  // namespace banyan
