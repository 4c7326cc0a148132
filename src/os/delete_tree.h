#pragma once

#include "os/files.h"

namespace banyan {

/// Like `fs::remove_all`, but it also empties the read-only directories that toolchains leave.
void delete_tree(const fs::path& path);

}  // namespace banyan
