#include "api/hints.h"

#include <re2/re2.h>

#include <algorithm>

#include "api/command_table.h"
#include "api/command_words.h"
#include "api/services.h"
#include "base/error.h"
#include "base/shell.h"
#include "session/sessions.h"

namespace banyan {
namespace {

constexpr std::string_view hint_opening = "`banyan ";

struct HintedCommand {
  std::size_t start = 0;
  std::string_view text;  // with its backticks
  const Operation* command = nullptr;
  ParsedArguments parsed;
};

/// The reverse of `shell_word`, with double quotes too.
std::vector<std::string> words_in_hint(std::string_view line) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    const bool was_in_word = std::exchange(in_word, quote != 0 || letter != ' ');
    if (!in_word) continue;
    if (!was_in_word) words.emplace_back();
    if (quote == 0 ? letter == '\'' || letter == '"' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else {
      words.back() += letter == '\\' && quote == 0 && at + 1 < line.size() ? line[++at] : letter;
    }
  }
  return words;
}

/// False if the command line would not take it.
bool resolve_hinted(HintedCommand& hinted, const CommandTable& commands) try {
  auto words = words_in_hint(hinted.text.substr(hint_opening.size(), hinted.text.size() - hint_opening.size() - 1));
  std::string name = take_word(words);
  if (const std::string second = is_group(commands, name) ? take_word(words) : ""; !second.empty())
    name += '.' + second;
  hinted.command = command_named(commands, name.empty() ? "chat" : name);
  if (hinted.command == nullptr) return false;
  hinted.parsed = parse_partial_arguments(*hinted.command, std::move(words));
  return !hinted.parsed.help;
} catch (const Error&) {
  return false;
}

std::vector<HintedCommand> hinted_commands(std::string_view text) {
  std::size_t start = text.find(hint_opening);
  if (start == std::string_view::npos) return {};
  const CommandTable commands = all_commands();
  std::vector<HintedCommand> found;
  while (start != std::string_view::npos) {
    const std::size_t end = text.find_first_of("`\n", start + 1);
    if (end == std::string_view::npos) break;
    HintedCommand hinted{start, text.substr(start, end + 1 - start)};
    if (text[end] == '`' && resolve_hinted(hinted, commands)) found.push_back(std::move(hinted));
    start = text.find(hint_opening, end + 1);
  }
  return found;
}

/// Those of the user's options that the command depends on and lacks.
GlobalOptions options_lacking_in(const HintedCommand& hinted, const GlobalOptions& given) {
  const GlobalOptions& own = hinted.parsed.options;
  const Reach reach = hinted.command->reach;
  if (reach == Reach::machine || !own.session.empty() || hinted.parsed.values.contains("global")) return {};
  return {.workspace = own.workspace.empty() ? given.workspace : "",
          .direction = own.direction.empty() && reach == Reach::direction ? given.direction : ""};
}

bool is_placeholder(std::string_view word) {
  static const RE2 placeholder(R"((NAME|ID|DIR|FILE|TEXT|COMMAND|N|PROJECT/ID)(\.\.\.)?)");
  return RE2::FullMatch(std::string(word), placeholder);
}

HintAction action_of_command(const HintedCommand& hinted, const GlobalOptions& place) {
  json::object arguments;
  for (const auto& [name, value] : hinted.parsed.values) {
    const json::value& last = value.is_array() ? value.get_array().back() : value;
    if (!last.is_string() || !is_placeholder(last.get_string())) arguments[name] = value;
  }
  const GlobalOptions& own = hinted.parsed.options;
  const auto named_or = [](const std::string& named, const std::string& implied) {
    return named.empty() ? implied : is_placeholder(named) ? "" : named;
  };
  return {.text = std::string(hinted.text),
          .operation = std::string(hinted.command->name),
          .arguments = std::move(arguments),
          .workspace = named_or(own.workspace, place.workspace),
          .direction = named_or(own.direction, place.direction),
          .session = named_or(own.session, place.session)};
}

/// Those that stand by themselves, as in "or pass --force". With a value they are in backticks.
std::vector<HintAction> options_in_hint(std::string_view text, const Operation& failed) {
  static const RE2 option_or_other_code(R"(`(--[^`\n]+)`|`[^`\n]*`|(?:^|\s)(--[a-z][a-z-]*|-[a-z])\b)");
  std::vector<HintAction> actions;
  const std::vector<Param> params = failed.params();
  re2::StringPiece rest(text.data(), text.size());
  for (std::string quoted, bare; RE2::FindAndConsume(&rest, option_or_other_code, &quoted, &bare);) {
    const auto words = words_in_hint(quoted + bare);
    const auto param = std::ranges::find_if(params, [&](const Param& each) {
      return !words.empty() && !each.positional &&
             (words[0] == "--" + option_name(each) || words[0] == std::string{'-', each.letter});
    });
    if (param == params.end()) continue;
    json::object arguments;
    arguments[param->name] = words.size() > 1 ? json::value(words[1]) : json::value(true);
    actions.push_back({quoted.empty() ? bare : '`' + quoted + '`', std::string(failed.name), arguments, true});
  }
  return actions;
}

}  // namespace

std::vector<HintAction> actions_in_hints(std::string_view text, const Call& cause, const Services& services) {
  GlobalOptions place = cause.options;
  if (const auto session = stored_session(services.database, place.session)) {
    place.workspace = session->workspace_id;
    place.direction = direction_name_of(*session);
  }
  std::vector<HintAction> actions;
  const auto failed = std::ranges::find_if(all_operations(), [&](const Operation& operation) {
    return operation.name == cause.operation && (operation.door == Door::tool) == cause.tool;
  });
  if (failed != all_operations().end()) {
    actions = options_in_hint(text, *failed);
    const std::vector<Param> params = failed->params();
    const auto subject = std::ranges::find(params, "direction", &Param::names);
    if (subject != params.end() && member(cause.arguments, subject->name).is_string())
      place.direction = string_at(cause.arguments, subject->name);
  }
  for (const HintedCommand& hinted : hinted_commands(text)) actions.push_back(action_of_command(hinted, place));
  return actions;
}

std::string with_options_in_hints(std::string_view text, const GlobalOptions& options) {
  std::string completed;
  std::size_t copied = 0;
  for (const HintedCommand& hinted : hinted_commands(text)) {
    const std::size_t place = hinted.start + std::min(hinted.text.find(" -- "), hinted.text.size() - 1);
    completed.append(text.substr(copied, place - copied));
    copied = place;
    const GlobalOptions lacking = options_lacking_in(hinted, options);
    if (!lacking.workspace.empty()) completed += " -w " + shell_word(lacking.workspace);
    if (!lacking.direction.empty()) completed += " -d " + shell_word(lacking.direction);
  }
  return completed.append(text.substr(copied));
}

}  // namespace banyan
