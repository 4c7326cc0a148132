#pragma once

#include "direction/direction.h"
#include "git/config.h"
#include "sandbox/sandbox.h"

namespace banyan {

/// If the repository is a partial clone, fetches what it lacks to check out the worktree's branch and to merge that.
/// Git would do so itself, but has no credentials in a sandbox. `config` is the mainline's. A `commit` takes the place
/// of the branch.
void fetch_missing_objects(const Direction& direction, const Worktree& tree, const std::vector<GitConfigEntry>& config,
                           const SandboxPolicy& policy, const RunOptions& options, const std::string& commit = {});
bool is_partial_clone(const std::vector<GitConfigEntry>& config);

}  // namespace banyan
