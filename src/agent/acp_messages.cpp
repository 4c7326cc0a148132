#include "agent/acp_messages.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/mapped.h"
#include "base/text.h"
#include "base/version.h"
#include "sandbox/sandbox.h"

namespace banyan {
namespace {

constexpr std::size_t tool_output_limit = 16 << 10;
constexpr std::size_t tool_diff_limit = 2 << 20;

FileDiff diff_in(const json::value& content) {
  FileDiff diff{string_at(content, "path"), string_at(content, "oldText"), string_at(content, "newText")};
  if (diff.old_text.size() + diff.new_text.size() > tool_diff_limit) return {.path = diff.path, .too_large = true};
  return diff;
}

/// Qwen puts a command's output in a form, whose last lines would be shown in place of the output's.
std::string without_shell_form(std::string text) {
  static const RE2 form(
      R"((?s)Command: .*?\nDirectory: [^\n]*\nOutput: (.*)\nError: \(none\)\nExit Code: (\d+)\nSignal: \(none\)\nProcess Group PGID: [^\n]*)");
  std::string output;
  std::string status;
  if (!RE2::FullMatch(text, form, &output, &status)) return text;
  return status == "0" ? std::string(trim(output)) : fmt::format("{}\nExit code {}", trim(output), status);
}

void merge_tool_content(ToolCall& call, const json::array& contents) {
  std::vector<FileDiff> diffs;
  std::vector<std::string> texts;
  bool in_pieces = false;
  for (const auto& content : contents) {
    const std::string type = string_at(content, "type");
    if (type == "terminal") in_pieces = true;
    if (type == "diff") diffs.push_back(diff_in(content));
    if (type == "content") texts.push_back(content_text(member(content, "content")));
  }
  // Agents replace an edit's diff with a line such as "Done", and the diff is what a person wants to keep.
  if (!diffs.empty()) call.diffs = std::move(diffs);
  if (in_pieces && texts.empty()) return;
  const std::string output = without_shell_form(join(texts, "\n"));
  call.output = utf8_prefix(output, tool_output_limit);
  if (call.output.size() < output.size()) call.output += fmt::format("\n[cut: {} in all]", human_size(output.size()));
}

void append_tool_output(ToolCall& call, std::string_view piece) {
  constexpr std::string_view cut = "\n[cut]";
  if (piece.empty() || call.output.size() > tool_output_limit) return;
  call.output += piece;
  if (call.output.size() <= tool_output_limit) return;
  call.output.resize(utf8_prefix(call.output, tool_output_limit).size());
  call.output += cut;
}

std::string tool_input(const ToolCall& call, const json::value& input) {
  if (call.kind == "execute" && member(input, "command").is_string()) return string_at(input, "command");
  return input.is_object() && input.get_object().empty() ? std::string() : public_json(input);
}

json::object server_params(const McpServerCommand& server) {
  json::array variables;
  for (const auto& [name, value] : server.env) variables.push_back(json::object{{"name", name}, {"value", value}});
  return {{"name", server.name}, {"command", server.command}, {"args", to_array(server.args)}, {"env", variables}};
}

}  // namespace

json::object initialize_params(bool serves_files) {
  const json::object files{{"readTextFile", serves_files}, {"writeTextFile", serves_files}};
  return {{"protocolVersion", acp_version},
          {"clientInfo", json::object{{"name", "banyan"}, {"version", version()}}},
          {"clientCapabilities",
           json::object{{"fs", files}, {"terminal", false}, {"elicitation", json::object{{"form", json::object()}}}}}};
}

json::object session_params(const AgentSessionSetup& setup) {
  McpServerCommand own{.name = "banyan", .command = setup.banyan_executable, .args = {"mcp"}};
  own.env.emplace(session_socket_variable, setup.tool_socket);
  json::array servers;
  servers.push_back(server_params(own));
  for (const McpServerCommand& server : setup.servers) servers.push_back(server_params(server));
  json::object params{{"cwd", setup.cwd.string()}, {"mcpServers", servers}};
  if (!setup.additional_directories.empty()) params["additionalDirectories"] = to_array(setup.additional_directories);
  return params;
}

json::array prompt_content(const std::vector<ContentBlock>& blocks) {
  json::array content;
  for (const auto& [text, image_type] : blocks) {
    content.push_back(image_type.empty() ? json::object{{"type", "text"}, {"text", text}}
                                         : json::object{{"type", "image"}, {"mimeType", image_type}, {"data", text}});
  }
  return content;
}

AgentCapabilities capabilities_in(const json::value& response) {
  const json::value& agent = member(response, "agentCapabilities");
  const auto offers = [&](std::string_view name) {
    return member(member(agent, "sessionCapabilities"), name).is_object();
  };
  return {.load = bool_at(agent, "loadSession"),
          .images = bool_at(member(agent, "promptCapabilities"), "image"),
          .resume = offers("resume"),
          .fork = offers("fork"),
          .additional_directories = offers("additionalDirectories")};
}

std::vector<PlanEntry> plan_in(const json::value& update) {
  return mapped(array_at(update, "entries"),
                [&](const auto& entry) { return PlanEntry{string_at(entry, "content"), string_at(entry, "status")}; });
}

std::vector<PermissionOption> permission_options_in(const json::value& request) {
  return mapped(array_at(request, "options"), [&](const auto& option) {
    return PermissionOption{string_at(option, "optionId"), string_at(option, "name"), string_at(option, "kind")};
  });
}

McpServerCommand server_in(const json::value& server) {
  McpServerCommand command{string_at(server, "name"), string_at(server, "command"), strings_at(server, "args")};
  for (const json::value& entry : array_at(server, "env"))
    command.env[string_at(entry, "name")] = string_at(entry, "value");
  return command;
}

std::optional<AgentActivity> activity_in(std::string_view method, const json::value& params) {
  if (method == "_claude/sdkMessage") {
    const std::string state = string_at(member(params, "message"), "state");
    if (!state.empty()) return state == "idle" ? AgentActivity::idle : AgentActivity::working;
  }
  const json::value& codex = member(member(member(params, "update"), "_meta"), "codex");
  const std::string status = string_at(member(codex, "threadStatus"), "type");
  if (status.empty()) return std::nullopt;
  if (status == "systemError") return AgentActivity::failed;
  return status == "active" ? AgentActivity::working : AgentActivity::idle;
}

std::string content_text(const json::value& block) {
  const std::string type = string_at(block, "type");
  if (type == "resource_link") return string_at(block, "uri");
  if (type == "resource") return fmt::format("[{}]", string_at(member(block, "resource"), "uri"));
  return type == "text" || type.empty() ? string_at(block, "text") : fmt::format("[{} not shown]", type);
}

void merge_tool_call(ToolCall& call, const json::value& update) {
  const auto take = [&](std::string& field, std::string_view key) {
    if (member(update, key).is_string()) field = string_at(update, key);
  };
  take(call.id, "toolCallId");
  take(call.title, "title");
  take(call.name, "name");
  take(call.kind, "kind");
  take(call.status, "status");
  if (call.name.empty()) call.name = string_at(member(update, "_meta"), "toolName");
  // Qwen titles an MCP call with its arguments.
  if (!call.name.empty() && (call.title.empty() || call.title.starts_with('{'))) call.title = call.name;
  if (const auto& input = member(update, "rawInput"); !input.is_null()) call.input = tool_input(call, input);
  // The kind that Codex gives an MCP call is that of a command, whose title the model chooses.
  if (const auto& input = member(update, "rawInput"); bool_at(member(update, "_meta"), "is_mcp_tool_call")) {
    if (input.is_object()) call.name = fmt::format("mcp__{}__{}", string_at(input, "server"), string_at(input, "tool"));
  }
  if (call.name.starts_with("mcp__") && call.kind == "execute") call.kind = "other";
  if (const auto* places = member(update, "locations").if_array()) {
    call.locations = mapped(*places, [](const json::value& place) {
      return ToolLocation{string_at(place, "path"), integer_at(place, "line")};
    });
  }
  // Gemini names the file that it reads in no other way.
  if (call.input.empty() && call.kind == "read" && !call.locations.empty()) {
    call.input = json::serialize(json::object{{"path", call.locations.front().path}});
  }
  if (const auto* contents = member(update, "content").if_array()) merge_tool_content(call, *contents);
  // Codex sends a command's output in no other way.
  append_tool_output(call, string_at(member(member(update, "_meta"), "terminal_output_delta"), "data"));
}

}  // namespace banyan
