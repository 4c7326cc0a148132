#pragma once

#include <vector>

#include "api/call.h"
#include "api/operation.h"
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
  Operation declaration;  // without a handler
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

using Commands = std::vector<const Operation*>;

/// The local ones and the daemon's, in the order in which help lists them.
Commands all_commands();

const Operation* command_named(const Commands& commands, std::string_view name);

/// Notices go to stderr, and questions to the terminal if there is one.
DaemonConnection::Listeners terminal_listeners();

/// Prints the text or, with --json, the data, and returns the exit status.
int print_reply(const Reply& reply, const GlobalOptions& options);

}  // namespace banyan
