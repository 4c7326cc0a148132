#pragma once

#include <string>
#include <vector>

#include "os/directories.h"

namespace banyan {

/// The names in the `[workspaces.NAME]` tables of the user's config.toml; none if it is not TOML.
std::vector<std::string> workspaces_in_settings(const Directories& directories);

}  // namespace banyan
