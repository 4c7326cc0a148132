#include "cli/commands.h"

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

    for (const auto& command : daemon_commands()) commands.push_back(command);
    return commands;
  }();
  return all;
}

}  // namespace banyan
