#pragma once

#include "acp/editor.h"
#include "agent/acp_types.h"

// The commands that Banyan itself carries out in an editor.
namespace banyan {

/// Banyan's, and those of the agent's that have other names.
json::array available_commands(const std::vector<Choice>& of_agent);

/// False if the prompt is none of them.
bool run_editor_command(const Editor& editor, const Caller& caller, const std::string& session, std::string_view prompt,
                        const std::stop_token& cancel);

}  // namespace banyan
