#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "os/files.h"

namespace banyan {

/// An agent's settings, in JSON with comments or in TOML. Null if they are missing or malformed.
json::value parse_agent_settings(const fs::path& file);
json::value parse_json_settings(std::string_view text);

/// The commands of the MCP servers that an agent's settings file names, for all projects or for `project`.
/// A file that is missing or malformed names none: that is for the agent to report.
std::vector<std::vector<std::string>> mcp_server_commands(const fs::path& settings_file, const fs::path& project);

}  // namespace banyan
