// The two doors onto the tools.
#include <unistd.h>

#include "api/tools/tool_session.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "mcp/server.h"

namespace banyan {
namespace {

int run_mcp(const Invocation& invocation) {
  GlobalOptions options = invocation.options;
  options.json = false;
  DaemonConnection daemon(invocation.caller, options, {.notice = print_notice});
  json::value arguments = invocation.arguments;
  arguments.as_object()["owns_session"] = options.session.empty() && !daemon.bound_to_session();
  const Reply opened = daemon.call("mcp.open", std::move(arguments));
  daemon.use_session(from_json<OpenedToolSession>(opened.data).session);
  serve_mcp(STDIN_FILENO, STDOUT_FILENO, daemon, opened.text);
  return 0;
}

Reply tool_list() {
  std::vector<std::vector<std::string>> rows;
  json::array tools;
  for (const Operation& operation : all_operations()) {
    if (operation.door != Door::tool) continue;
    rows.push_back({std::string(operation.name), std::string(operation.summary)});
    tools.push_back(json::object{
        {"name", operation.name}, {"description", operation.summary}, {"input_schema", input_schema(operation)}});
  }
  return {table(rows), json::object{{"tools", std::move(tools)}}};
}

int run_tool(const Invocation& invocation) {
  auto [name, input, session] = arguments_from<ToolCallArguments>(invocation.arguments);
  if (name.empty()) return print_reply(tool_list(), invocation.options);
  if (input == "-") input = read_all(STDIN_FILENO);
  json::value arguments = trim(input).empty() ? json::object() : parse_json(without_bom(input));

  DaemonConnection daemon(invocation.caller, invocation.options, terminal_listeners());
  if (!session.add_dir.empty() || session.no_sandbox || session.no_checkpoints) {
    daemon.use_session(daemon.result_of<OpenedToolSession>("tool.open", json_of(session)).session);
  }
  return print_reply(daemon.call_tool(name, std::move(arguments)), invocation.options);
}

}  // namespace

LocalCommand mcp_command() { return {"mcp", run_mcp}; }

LocalCommand tool_command() { return {"tool", run_tool}; }

}  // namespace banyan
