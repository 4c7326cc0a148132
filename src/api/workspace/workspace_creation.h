#pragma once

#include "api/arguments.h"
#include "workspace/workspace.h"

namespace banyan {

/// Saves a workspace of these directories, as `workspace create` does.
Workspace create_workspace_of(Request& request, const std::string& name, const Strings& directories);

}  // namespace banyan
