#pragma once

#include "os/caller.h"
#include "sandbox/mount_table.h"

namespace banyan {

/// Shows, read-only, the programs on PATH with what they need to run, and the certificates that variables name.
void add_toolchains(MountTable& table, const fs::path& home, const Environment& env);

/// Whether a canonical path lies in a checkout, where another session may have written it. A repository of
/// dotfiles at `home` does not count.
bool lies_in_checkout(const fs::path& path, const fs::path& home);

}  // namespace banyan
