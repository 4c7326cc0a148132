#pragma once

#include "direction/direction.h"
#include "git/config.h"

namespace banyan {

/// Copies into the worktree's git directory what filters keep in the mainline's, such as git-crypt's keys. No filter
/// says what is its own, so that is whatever git does not know. Returns the names of what was too large.
std::vector<std::string> carry_filter_state(const Worktree& tree, const std::vector<GitConfigEntry>& config);

}  // namespace banyan
