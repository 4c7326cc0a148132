#pragma once

#include <vector>

#include "base/error.h"
#include "git/repository.h"

namespace banyan {

/// Those that git takes to move the branch which the work tree is on.
std::vector<fs::path> locks_of_head(const Repository& repository);

Error held_by_another_git(const fs::path& lock);

/// Waits a moment, as for an editor's `git status`, and throws if one of them is still held.
void require_unlocked(const std::vector<fs::path>& locks);

}  // namespace banyan
