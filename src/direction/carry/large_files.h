#pragma once

#include "direction/direction.h"
#include "git/config.h"
#include "git/git.h"

namespace banyan {

/// Gives the LFS files of a worktree that was checked out as pointers their contents, from the local objects. Those
/// that are pointers in the mainline stay so. Returns a sentence if some lack their contents, and else nothing.
std::string fill_large_files(const Worktree& tree, const Git& git, const std::vector<GitConfigEntry>& config,
                             const Caller& caller, const RunOptions& options);

}  // namespace banyan
