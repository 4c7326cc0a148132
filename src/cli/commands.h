#pragma once

#include <vector>

#include "api/call.h"
#include "api/client_commands.h"
#include "api/command_table.h"
#include "daemon/connection.h"

namespace banyan {

/// A parsed command line.
struct Invocation {
  Caller caller;
  GlobalOptions options;
  json::value arguments;  // by the names of the command's params
};

/// A command that runs in the client, because it needs the terminal or stdio.
struct LocalCommand {
  std::string_view name;  // in `client_commands`
  int (*run)(const Invocation&);
};

const std::vector<LocalCommand>& local_commands();

// What that lists.
LocalCommand chat_command();
LocalCommand direction_chat_command();
LocalCommand attach_command();
LocalCommand apply_command();

LocalCommand agent_login_command();
LocalCommand acp_command();
LocalCommand mcp_command();
LocalCommand tool_command();
LocalCommand run_command();
LocalCommand ui_command();
LocalCommand reference_command();

std::vector<LocalCommand> daemon_commands();

/// Notices go to stderr, and questions to the terminal if there is one.
DaemonConnection::Listeners terminal_listeners();

/// Prints the text or, with --json, the data, and returns the exit status.
int print_reply(const Reply& reply, const GlobalOptions& options);

}  // namespace banyan
