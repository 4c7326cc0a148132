#pragma once

#include "os/caller.h"
#include "sandbox/mount_table.h"

namespace banyan {

/// Shows, read-only, the user's git config and the files that it includes or names. Warns of those that it cannot.
std::vector<std::string> add_git_settings(MountTable& table, const fs::path& home, const Environment& env);

}  // namespace banyan
