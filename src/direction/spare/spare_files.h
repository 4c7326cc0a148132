#pragma once

#include "direction/carry/installations.h"
#include "direction/work_tree_files.h"
#include "git/config.h"

// No filter runs for a spare, so nothing of a project's does, and nothing is decrypted before it is wanted.
namespace banyan {

/// Checks out the base commit in a spare's worktree, and carries the dependencies.
void fill_spare_worktree(const Direction& planned, const Worktree& planned_tree, const SandboxPolicy& policy,
                         const std::stop_token& stop);

struct SpareUpdate {
  const Worktree& tree;  // registered by now
  const Git& git;        // in it
  const SandboxPolicy& policy;
  FileTables& tables;
  const std::vector<GitConfigEntry>& config;
  const std::vector<std::string>& ignored;  // in the mainline
  const RunOptions& options;
};

/// Makes a spare's worktree what a new checkout of its HEAD with the mainline's dependencies would be, by changing only
/// what differs. Nothing is taken on trust, so this also mends one that a power failure or a stranger has damaged.
Installations update_spare_worktree(Copier& copier, const SpareUpdate& update);

}  // namespace banyan
