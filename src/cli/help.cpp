#include "cli/help.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "api/command_words.h"
#include "base/text.h"
#include "cli/command_guide.h"

namespace banyan {
namespace {

std::string placeholder(const Param& param) {
  if (!param.choices.empty()) return fmt::format("{}", fmt::join(param.choices, "|"));
  std::string name(param.name.substr(param.name.rfind('_') + 1));
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::toupper(c); });
  return param.type == ParamType::number && !param.positional ? "N" : name;
}

std::string param_table(const std::vector<Param>& params) {
  std::vector<std::vector<std::string>> rows;
  rows.reserve(params.size());
  for (const Param& param : params) rows.push_back({"  " + param_form(param), std::string(param.help)});
  return table(rows);
}

}  // namespace

std::string words_of(const Operation& command) {
  std::string words(command.name);
  std::ranges::replace(words, '.', ' ');
  return words;
}

std::string param_form(const Param& param) {
  if (param.positional) return placeholder(param);
  return fmt::format("{}--{}{}", param.letter != 0 ? fmt::format("-{}, ", param.letter) : "", option_name(param),
                     param.type == ParamType::flag ? "" : " " + placeholder(param));
}

std::string usage_line(const Operation& command) {
  std::string line = "banyan " + words_of(command);
  if (!std::ranges::all_of(command.params(), &Param::positional)) line += " [options]";
  for (const Param& param : command.params()) {
    if (param.positional || param.type == ParamType::flag) continue;
    if (param.required) {
      line += fmt::format(" --{} {}", option_name(param), placeholder(param));
    } else if (param.letter != 0) {
      line += fmt::format(" [-{} {}]", param.letter, placeholder(param));
    }
  }
  for (const Param& param : command.params()) {
    if (!param.positional) continue;
    const std::string name = placeholder(param) + (param.type == ParamType::list ? "..." : "");
    if (param.name == "command") line += " --";
    line += param.required ? " " + name : " [" + name + "]";
  }
  return line;
}

std::string command_help(const Operation& command) {
  const std::string words = words_of(command);
  const std::string_view example = example_of(words);
  return fmt::format("{}.\n\nUsage: {}\n{}\nExample: banyan {}\n\nOptions of every command:\n{}", command.summary,
                     usage_line(command), param_table(command.params()), example.empty() ? words : example,
                     param_table(global_params()));
}

std::string group_help(const std::vector<const Operation*>& commands, const std::string& group) {
  std::vector<std::vector<std::string>> rows;
  for (const Operation* command : commands) {
    if (command->door == Door::command && (group.empty() || command->name.starts_with(group + "."))) {
      rows.push_back({"  " + words_of(*command), std::string(command->summary)});
    }
  }
  const char* title = group.empty() ? "Banyan hosts a coding agent across several repositories.\n\n" : "";
  return fmt::format(
      "{}Commands:\n{}\nOptions of every command:\n{}\n`banyan COMMAND --help` says more, and `banyan --version` "
      "prints the version.\n",
      title, table(rows), param_table(global_params()));
}

}  // namespace banyan
