#pragma once

#include "os/caller.h"

namespace banyan {

/// Whether a grant of this path would hand over a private key, so that no hint may name it.
bool holds_private_keys(const fs::path& path, const Caller& caller);

}  // namespace banyan
