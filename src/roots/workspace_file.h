#pragma once

#include <functional>

#include "os/caller.h"
#include "workspace/workspaces.h"

namespace banyan {

/// Loads a .code-workspace file as an unsaved workspace, whose roots have the ids of their directories.
Workspace load_workspace_file(const fs::path& file, Workspaces& workspaces, const Caller& caller,
                              const std::function<void(const std::string&)>& warn);

}  // namespace banyan
