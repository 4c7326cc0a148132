#include <unistd.h>

#include "acp/server.h"
#include "api/command_words.h"
#include "api/session/chat_opening.h"
#include "api/shared_arguments.h"
#include "base/error.h"
#include "cli/commands.h"

namespace banyan {
namespace {

TypedCommand parse_editor_command(std::string_view operation, std::vector<std::string> words) {
  ParsedArguments parsed = parse_arguments(find_operation(operation, false), std::move(words));
  if (parsed.help)
    throw Error(ErrorKind::usage, "the help of a command is shown in a terminal", "Run `banyan --help`.");
  return {std::move(parsed.values), parsed.options.yes};
}

int run_acp(const Invocation& invocation) {
  if (!invocation.options.session.empty())
    throw Error(ErrorKind::usage, "the editor chooses the session",
                "Leave out -s, and open it from the editor's list.");
  const GlobalOptions options{.workspace = invocation.options.workspace, .direction = invocation.options.direction};
  serve_acp(STDIN_FILENO, STDOUT_FILENO,
            {invocation.caller, options, invocation.arguments.as_object(), parse_editor_command});
  return 0;
}

}  // namespace

LocalCommand acp_command() { return {"acp", run_acp}; }

}  // namespace banyan
