#pragma once

#include <string>

#include "daemon/connection.h"

namespace banyan {

/// Serves the tools over MCP until the input ends. `instructions` are for the model.
void serve_mcp(int in, int out, DaemonConnection& daemon, const std::string& instructions);

}  // namespace banyan
