#pragma once

#include "sandbox/tools/tool_files.h"

namespace banyan {

/// Shows the user's settings for package managers and build tools, as copies without credentials, and provides the
/// certificates and caches that they name. Banyan's own git calls need none, but can run a project's filter: for
/// them it only covers the files that are in sight anyway, as in /etc.
void add_tool_settings(const ToolFiles& files);

}  // namespace banyan
