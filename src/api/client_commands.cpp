#include "api/client_commands.h"

#include <algorithm>

#include "api/workspace/named_agent.h"

namespace banyan {
namespace {

std::vector<Param> direction_chat_params() {
  auto params = params_of<DirectionChatArguments>();
  std::ranges::find(params, "continue", &Param::name)->help = "Refuse to start a new orchestrator";
  return params;
}

std::vector<Param> apply_chat_params() {
  auto params = params_of<ApplyChatArguments>();
  std::erase_if(params, [](const Param& param) {
    return param.name == "continue" || param.name == "image" || param.name == "add_dir" || param.name == "no_sandbox";
  });
  std::ranges::find(params, "prompt", &Param::name)->help = "Add this to the instructions, run one turn and exit";
  return params;
}

}  // namespace

const Operations& client_commands() {
  static const Operations all{
      {.name = "chat",
       .reach = Reach::direction,
       .effect = Effect::executes,
       .summary = "Talk to an agent that works across the roots (the default command)",
       .handler = {.params = params_of<ChatArguments>}},
      {.name = "session.attach",
       .reach = Reach::machine,
       .summary = "Print a chat's transcript and follow its running turn; Ctrl-C only detaches",
       .handler = {.params = params_of<AttachArguments>}},
      {.name = "proposal.apply",
       .reach = Reach::direction,
       .effect = Effect::executes,
       .summary = "Have an agent do a proposal's tasks, with only its project writable",
       .handler = {.params = apply_chat_params}},
      {.name = "direction.chat",
       .effect = Effect::executes,
       .summary = "Open or resume the chat with a direction's orchestrator",
       .handler = {.params = direction_chat_params}},
      {.name = "agent.login",
       .reach = Reach::machine,
       .effect = Effect::executes,
       .summary = "Log in to a built-in agent, by its own means",
       .handler = {.params = params_of<NamedAgent>}},
      {.name = "acp",
       .effect = Effect::executes,
       .summary = "Serve an editor as an ACP agent on stdio",
       .handler = {.params = params_of<AcpArguments>}},
      {.name = "mcp",
       .summary = "Serve the tools as an MCP server on stdio",
       .handler = {.params = params_of<ToolSessionArguments>}},
      {.name = "tool", .summary = "Call one tool, or list them", .handler = {.params = params_of<ToolCallArguments>}},
      {.name = "run",
       .reach = Reach::direction,
       .effect = Effect::executes,
       .summary = "Run any program in the sandbox: banyan run -- COMMAND...",
       .handler = {.params = params_of<RunArguments>}},
      {.name = "ui",
       .reach = Reach::machine,
       .summary = "Open the web page, and print its address",
       .handler = {.params = params_of<UiArguments>}},
      {.name = "reference",
       .reach = Reach::machine,
       .summary = "Print every command and tool with its arguments, as Markdown",
       .handler = {.params = params_of<ReferenceArguments>}},
      {.name = "daemon.status", .reach = Reach::machine, .summary = "Say whether the daemon runs"},
      {.name = "daemon.stop",
       .reach = Reach::machine,
       .summary = "End the daemon, and every session's processes with it",
       .handler = {.params = params_of<DaemonStopArguments>}},
      {.name = "daemon.serve", .door = Door::internal},
  };
  return all;
}

}  // namespace banyan
