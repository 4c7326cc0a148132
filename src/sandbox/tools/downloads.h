#pragma once

#include "sandbox/tools/tool_files.h"

namespace banyan {

/// Shows the browsers, interpreters and distributions that tools have downloaded, each read-only, in a private
/// directory to which those tools can add.
void add_downloads(const ToolFiles& files);

}  // namespace banyan
