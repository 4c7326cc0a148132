#pragma once

#include <string>

#include "os/caller.h"

namespace banyan {

/// The directory that a folder's `path` in a .code-workspace file means. `caller.cwd` is the file's directory.
/// Expands `~`, `${userHome}`, `${env:NAME}` and `${NAME}`, and throws if a variable is unset or empty.
fs::path folder_from_path(const std::string& path, const Caller& caller);

/// Throws unless it is a `file:` URI of this machine.
fs::path folder_from_uri(const std::string& uri);

}  // namespace banyan
