#pragma once

#include <optional>

#include "git/config.h"

namespace banyan {

/// The entry without the logins in its URLs; nothing if a credential is what it is for.
std::optional<GitConfigEntry> without_git_secret(GitConfigEntry entry);

}  // namespace banyan
