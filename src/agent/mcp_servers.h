#pragma once

#include <string>
#include <vector>

#include "os/files.h"

namespace banyan {

/// The commands of the MCP servers that an agent's settings file names, for all projects or for `project`.
/// A file that is missing or malformed names none: that is for the agent to report.
std::vector<std::vector<std::string>> mcp_server_commands(const fs::path& settings_file, const fs::path& project);

}  // namespace banyan
