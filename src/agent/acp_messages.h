#pragma once

#include <optional>

#include "agent/acp_types.h"
#include "base/json.h"

// Between the protocol's JSON and plain values. Reading is lenient: what has the wrong shape counts as absent.
namespace banyan {

inline constexpr int acp_version = 1;

json::object initialize_params(bool serves_files);
json::object session_params(const AgentSessionSetup& setup);
json::array prompt_content(const std::vector<ContentBlock>& blocks);

AgentCapabilities capabilities_in(const json::value& response);
McpServerCommand server_in(const json::value& server);
std::vector<PlanEntry> plan_in(const json::value& update);
std::vector<Choice> commands_in(const json::value& update);
std::vector<PermissionOption> permission_options_in(const json::value& request);

enum class AgentActivity { idle, working, failed };

/// ACP version 1 has no word for what an agent does outside a prompt. Claude and Codex each have one of their own.
std::optional<AgentActivity> activity_in(std::string_view method, const json::value& params);

/// The text of a content block, or a placeholder that names what else it holds.
std::string content_text(const json::value& block);

/// An update carries only the members that changed.
void merge_tool_call(ToolCall& call, const json::value& update);

/// Takes the modes and models of a response or an update, in whichever of the protocol's forms they come.
void merge_selectors(AgentControls& controls, const json::value& message);
/// For an agent that accepts a choice without repeating it.
void take_choice(AgentControls& controls, const std::string& option, const std::string& value);

void merge_usage_update(AgentUsage& usage, const json::value& update);
void add_prompt_usage(AgentUsage& usage, const json::value& response);

}  // namespace banyan
