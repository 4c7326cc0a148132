#pragma once

#include "cli/local_command.h"

// What `local_commands` lists.
namespace banyan {

LocalCommand chat_command();
LocalCommand direction_chat_command();
LocalCommand attach_command();
LocalCommand apply_command();

LocalCommand agent_login_command();
LocalCommand mcp_command();
LocalCommand tool_command();
LocalCommand run_command();
LocalCommand ui_command();
LocalCommand reference_command();

std::vector<LocalCommand> daemon_commands();

}  // namespace banyan
