#include "cli/completion.h"

#include <algorithm>

#include "api/command_words.h"
#include "cli/commands.h"

namespace banyan {
namespace {

using Candidates = std::vector<std::string>;

const Param* option_spelled(const std::vector<Param>& params, const std::string& word) {
  const auto found = std::ranges::find_if(params, [&](const Param& param) {
    return !param.positional && (word == "--" + option_name(param) || word == std::string{'-', param.letter});
  });
  return found != params.end() ? &*found : nullptr;
}

Candidates names_from_daemon(const std::string& noun, const GlobalOptions& options) {
  const json::value listing = DaemonConnection(Caller::current(), options, {}).call(noun + ".list").data;
  Candidates names;
  for (const json::value& each : array_at(listing, noun + 's')) names.push_back(string_at(each, "name"));
  return names;
}

bool is_listed(std::string_view noun) { return noun == "workspace" || noun == "direction" || noun == "agent"; }

Candidates values_of(const Param& option, const GlobalOptions& options) {
  if (is_listed(option.name)) return names_from_daemon(std::string(option.name), options);
  return {option.choices.begin(), option.choices.end()};
}

/// `name` is a command's name so far, as "workspace.", or empty.
Candidates next_words(const std::string& name) {
  Candidates words;
  for (const Operation* command : all_commands()) {
    if (!command->name.starts_with(name)) continue;
    const std::string_view rest = command->name.substr(name.size());
    words.emplace_back(rest.substr(0, rest.find('.')));
  }
  for (const Operation& operation : all_operations()) {
    if (name == "tool." && operation.door == Door::tool) words.emplace_back(operation.name);
  }
  return words;
}

/// For the first argument of `direction merge NAME` and its like.
Candidates existing_names(const std::string& name, const GlobalOptions& options) {
  const Operation* command = name.empty() ? nullptr : command_named(all_commands(), name.substr(0, name.size() - 1));
  const std::vector<Param> params = command != nullptr ? command->params() : std::vector<Param>();
  if (params.empty() || params.front().names.empty()) return {};
  return names_from_daemon(std::string(params.front().names), options);
}

/// With `--name=value` and `-wvalue` as two words each. Bash passes the sign as a word of its own.
std::vector<std::string> with_values_apart(const std::vector<std::string>& words) {
  std::vector<std::string> apart;
  for (const std::string& word : words) {
    const std::size_t sign = word.starts_with("--") ? word.find('=') : std::string::npos;
    if (sign != std::string::npos) {
      apart.insert(apart.end(), {word.substr(0, sign), word.substr(sign + 1)});
    } else if (word.size() > 2 && word.starts_with("-w")) {
      apart.insert(apart.end(), {"-w", word.substr(2)});
    } else if (word != "=") {
      apart.push_back(word);
    }
  }
  return apart;
}

Candidates candidates_after(const std::vector<std::string>& words, bool wants_option) {
  const CommandTable commands = all_commands();
  std::vector<Param> params = global_params();
  GlobalOptions options;
  std::string name;
  const auto take_params_of = [&](const std::string& command_name) {
    if (const Operation* command = command_named(commands, command_name)) {
      params = global_params();
      std::ranges::move(command->params(), std::back_inserter(params));
    }
  };
  take_params_of("chat");
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "--") return {};
    const Param* option = option_spelled(params, *word);
    if (option != nullptr && option->type != ParamType::flag) {
      if (++word == words.end()) return values_of(*option, options);
      if (option->name == "workspace") options.workspace = *word;
    } else if (!word->starts_with('-') && !(name.empty() && *word == "help")) {
      if (name.empty()) params = global_params();
      take_params_of(name += *word);
      name += '.';
    }
  }
  if (!wants_option) {
    const Candidates next = next_words(name);
    return next.empty() ? existing_names(name, options) : next;
  }
  Candidates spellings;
  if (words.empty()) spellings.emplace_back("--version");
  for (const Param& param : params) {
    if (!param.positional) spellings.push_back("--" + option_name(param));
  }
  return spellings;
}

}  // namespace

std::vector<std::string> complete_word(std::vector<std::string> words) {
  if (words.empty()) return {};
  const std::string begun = words.back() == "=" ? "" : words.back();
  words.pop_back();
  const std::size_t sign = begun.starts_with("--") ? begun.find('=') : std::string::npos;
  const std::string option = begun.substr(0, sign + 1);  // empty without a sign
  if (!option.empty()) words.push_back(begun.substr(0, sign));
  Candidates candidates = candidates_after(with_values_apart(words), option.empty() && begun.starts_with('-'));
  for (std::string& candidate : candidates) candidate.insert(0, option);
  std::erase_if(candidates, [&](const std::string& candidate) { return !candidate.starts_with(begun); });
  std::ranges::sort(candidates);
  candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
  return candidates;
}

}  // namespace banyan
