#pragma once

#include <functional>
#include <string>

#include "os/caller.h"
#include "workspace/workspace.h"

// VS Code's .code-workspace files. What they cannot say (context roots, read-only projects) goes under a
// top-level key `banyan`, which VS Code ignores.
namespace banyan {

/// An unsaved workspace whose first existing folder is primary. Directories that are missing stay in it, with their
/// paths as written. Throws with the line or the entry.
Workspace parse_code_workspace(std::string_view text, const fs::path& file, const Caller& caller,
                               const std::function<void(const std::string&)>& warn);

/// With paths relative to `directory`, or absolute if that is empty.
std::string to_code_workspace(const Workspace& workspace, const fs::path& directory);

}  // namespace banyan
