#pragma once

#include <stop_token>

#include "direction/direction.h"
#include "sandbox/sandbox.h"

namespace banyan {

/// Registers the worktree with its repository, locked and empty, makes its branch and sets `tree.git_dir`.
void add_worktree(const Direction& direction, Worktree& tree, const SandboxPolicy& policy);

/// Checks out its files, its submodules from the mainline's copies and its LFS files from the local objects, and copies
/// the included files. Never uses the network. Returns a sentence for each thing that the worktree lacks.
std::vector<std::string> fill_worktree(const Direction& direction, const Worktree& tree, const SandboxPolicy& policy,
                                       std::size_t cores, const std::stop_token& stop);

}  // namespace banyan
