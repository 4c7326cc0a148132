#pragma once

#include "checkpoint/checkpoint.h"

namespace banyan {

/// Throws unless these files of git directories are as they were planned from, and no git is about to replace one.
/// Skipping one, as is done with other files, could leave a branch moved and its index not.
void require_git_at_rest(const std::vector<FileChange>& steps);

}  // namespace banyan
