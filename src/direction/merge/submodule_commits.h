#pragma once

#include "direction/merge/merge_host.h"
#include "git/trees.h"

// A direction has its own clone of each submodule, so the commit that a merge records may exist on one side only.
namespace banyan {

/// Throws if `changes` name a commit that only the direction has, in a submodule that the mainline has not filled.
void require_submodules_reachable(const MergeHost& host, const Worktree& worktree,
                                  const std::vector<TreeChange>& changes);

/// Both add objects, and a ref under refs/banyan/ that keeps them. No file or branch changes.
void send_submodule_commits(const MergeHost& host, const Worktree& worktree, const std::vector<TreeChange>& changes);
void receive_submodule_commits(const MergeHost& host, const Worktree& worktree, const std::vector<TreeChange>& changes);

}  // namespace banyan
