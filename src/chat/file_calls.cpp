#include "chat/file_calls.h"

#include <algorithm>
#include <array>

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

}  // namespace

bool only_touches_files(const ToolCall& call, const std::vector<std::string>& file_tools) {
  constexpr auto file_kinds = std::to_array<std::string_view>({"read", "search", "edit", "move", "delete"});
  return std::ranges::find(file_kinds, call.kind) != file_kinds.end() ||
         std::ranges::any_of(file_tools, [&](const std::string& tool) { return calls_banyan_tool(call, tool); });
}

}  // namespace banyan
