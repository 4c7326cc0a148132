#include <unistd.h>

#include "acp/server.h"
#include "api/session/chat_opening.h"
#include "api/shared_arguments.h"
#include "base/error.h"
#include "cli/arguments.h"
#include "cli/commands.h"

namespace banyan {
namespace {

struct AcpArguments {
  BANYAN_OPTION(std::string, agent, "Which agent; see `banyan agent list`");
  BANYAN_OPTION(std::optional<Approval>, approve, "What the agent may do without asking: nothing, edits, or all");
  AgentOptionArguments options;
  ScopeArguments scope;
  NoCheckpointsArgument checkpoints;
};
BOOST_DESCRIBE_STRUCT(AcpArguments, (), (agent, approve, options, scope, checkpoints));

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

LocalCommand acp_command() {
  return {{.name = "acp",
           .effect = Effect::executes,
           .summary = "Serve an editor as an ACP agent on stdio",
           .params = params_of<AcpArguments>()},
          run_acp};
}

}  // namespace banyan
