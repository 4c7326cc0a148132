#pragma once

#include <set>

#include "acp/editor_paths.h"
#include "api/session/chat_replies.h"

// From a chat's events and state to what ACP has for them.
namespace banyan {

/// The id of the configuration option that stands for `--approve`.
inline constexpr std::string_view approval_option = "banyan.approve";

/// Markdown that shows the text as it is.
std::string code_block(std::string_view text);

json::object text_update(std::string_view kind, const std::string& text);
/// Words of Banyan's own, set off from the agent's.
json::object notice_update(const std::string& text, const std::string& hint = {});

/// The members that a tool call, an update of it and a permission request share.
json::object tool_fields(const ToolCall& call, const EditorPaths& paths);

/// It remembers which of a turn's tool calls the editor has been told of.
class UpdateWriter {
 public:
  /// Nothing for the user's own words.
  std::vector<json::object> updates_for(const Event& event, const EditorPaths& paths);

 private:
  json::object tool_update(const ToolCall& call, const EditorPaths& paths);

  std::set<std::string> announced_;
};

json::array config_options(const AgentControls& controls, Approval approval);
/// Null if the agent has none.
json::value mode_state(const AgentControls& controls);

}  // namespace banyan
