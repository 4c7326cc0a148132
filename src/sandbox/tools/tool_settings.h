#pragma once

#include "sandbox/tools/tool_files.h"

namespace banyan {

/// Shows the user's settings for package managers and build tools, as copies without credentials, and provides the
/// certificates and caches that they name.
void add_tool_settings(const ToolFiles& files);

}  // namespace banyan
