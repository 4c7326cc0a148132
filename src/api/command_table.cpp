#include "api/command_table.h"

#include <algorithm>
#include <map>

#include "api/client_commands.h"
#include "api/command_words.h"

namespace banyan {

CommandTable all_commands() {
  CommandTable commands;
  for (const Operation& command : client_commands()) commands.push_back(&command);
  for (const Operation& operation : all_operations()) {
    if (operation.door == Door::command) commands.push_back(&operation);
  }
  // Groups stay together, in the order of their first members.
  std::map<std::string_view, std::size_t> places;
  const auto place_of = [&](const Operation* command) {
    return places.try_emplace(command->name.substr(0, command->name.find('.')), places.size()).first->second;
  };
  std::ranges::for_each(commands, place_of);
  std::ranges::stable_sort(commands, {}, place_of);
  return commands;
}

const Operation* command_named(const CommandTable& commands, std::string_view name) {
  const auto found = std::ranges::find(commands, name, &Operation::name);
  return found != commands.end() ? *found : nullptr;
}

bool is_group(const CommandTable& commands, const std::string& word) {
  return std::ranges::any_of(commands, [&](const Operation* command) { return command->name.starts_with(word + "."); });
}

std::string take_word(std::vector<std::string>& arguments) {
  const std::size_t position = skip_global_options(arguments, 0);
  if (position == arguments.size() || arguments[position].starts_with('-')) return {};
  std::string word = std::move(arguments[position]);
  arguments.erase(arguments.begin() + static_cast<std::ptrdiff_t>(position));
  return word;
}

}  // namespace banyan
