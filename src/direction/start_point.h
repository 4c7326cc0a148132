#pragma once

#include "direction/remote_branches.h"

namespace banyan {

/// What `--from` names in one repository.
struct StartPoint {
  std::string commit;        // empty if it names nothing there
  std::string branch;        // the local one that stands for it; empty for a tag or a commit
  RemoteBranch upstream;     // if it is a remote's
  bool is_stand_in = false;  // the remote's default branch, in place of one that it lacks

  std::string name(const std::string& typed) const { return upstream.commit.empty() ? typed : upstream.name(); }
};

/// Takes a remote, a remote's branch, which it fetches, or any revision. Projects differ in the name of their default
/// branch, so that stands in for a `main` or a `master` that is missing.
StartPoint find_start_point(const Direction& direction, const Worktree& tree, const std::string& typed,
                            const SandboxPolicy& policy, const std::stop_token& stop);

/// Makes a local branch that follows a remote's, as `git switch` would. False if there is one already.
bool make_following_branch(const Worktree& tree, const RemoteBranch& upstream, const SandboxPolicy& policy);

}  // namespace banyan
