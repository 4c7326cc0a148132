#include "cli/commands.h"

#include <algorithm>

namespace banyan {

const std::vector<LocalCommand>& local_commands() {
  static const std::vector<LocalCommand> all = [] {
    std::vector<LocalCommand> commands;
    commands.push_back(chat_command());
    commands.push_back(attach_command());
    commands.push_back(apply_command());
    commands.push_back(direction_chat_command());

    commands.push_back(agent_login_command());
    commands.push_back(acp_command());
    commands.push_back(mcp_command());
    commands.push_back(tool_command());
    commands.push_back(run_command());
    commands.push_back(ui_command());
    commands.push_back(reference_command());

    for (auto& command : daemon_commands()) commands.push_back(std::move(command));
    return commands;
  }();
  return all;
}

Commands all_commands() {
  Commands commands;
  for (const LocalCommand& local : local_commands()) commands.push_back(&local.declaration);
  for (const Operation& operation : all_operations()) {
    if (operation.door == Door::command) commands.push_back(&operation);
  }
  // Groups stay together, in the order of their first members.
  const Commands declared = commands;
  const auto group = [](const Operation* command) { return command->name.substr(0, command->name.find('.')); };
  std::ranges::stable_sort(
      commands, {}, [&](const Operation* command) { return std::ranges::find(declared, group(command), group); });
  return commands;
}

const Operation* command_named(const Commands& commands, std::string_view name) {
  const auto found = std::ranges::find(commands, name, &Operation::name);
  return found != commands.end() ? *found : nullptr;
}

}  // namespace banyan
