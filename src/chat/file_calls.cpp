#include "chat/file_calls.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "base/json.h"
#include "os/files.h"

namespace banyan {
namespace {

/// ACP has no kind for MCP tools, and each agent spells their names in its own way. The model chooses the title of a
/// shell command, so only a call of the kind "other" can count.
bool calls_banyan_tool(const ToolCall& call, const std::string& tool) {
  const std::array spellings{"mcp__banyan__" + tool, "banyan_" + tool, tool + " (banyan MCP Server)"};
  return call.kind == "other" && std::ranges::any_of(spellings, [&](const std::string& spelling) {
           return call.name == spelling || call.title == spelling;
         });
}

bool is_agent_setting(const std::string& path) {
  static const RE2 setting(
      R"((^|[/:])(\.(claude|codex|gemini|qwen)($|/(settings|config\.toml|hooks|rules|policies|agents))|\.opencode|opencode\.json))");
  return RE2::PartialMatch(fs::path(path).lexically_normal().native(), setting);
}

/// Tools have many names for a path, so any line that stands alone counts.
bool names_agent_setting(const json::value& input) {
  if (input.is_array()) return std::ranges::any_of(input.get_array(), names_agent_setting);
  if (input.is_object())
    return std::ranges::any_of(input.get_object(),
                               [](const auto& entry) { return names_agent_setting(entry.value()); });
  const json::string* text = input.if_string();
  return text != nullptr && text->find('\n') == json::string::npos && is_agent_setting(std::string(*text));
}

bool may_change_agent_settings(const ToolCall& call) {
  if (call.kind == "read" || call.kind == "search") return false;
  json::error_code no_json;
  return std::ranges::any_of(call.diffs, is_agent_setting, &FileDiff::path) ||
         std::ranges::any_of(call.locations, is_agent_setting, &ToolLocation::path) ||
         names_agent_setting(json::parse(call.input, no_json));
}

}  // namespace

bool only_touches_files(const ToolCall& call, const std::vector<std::string>& file_tools) {
  if (may_change_agent_settings(call)) return false;
  constexpr auto file_kinds = std::to_array<std::string_view>({"read", "search", "edit", "move", "delete"});
  return std::ranges::find(file_kinds, call.kind) != file_kinds.end() ||
         std::ranges::any_of(file_tools, [&](const std::string& tool) { return calls_banyan_tool(call, tool); });
}

}  // namespace banyan
