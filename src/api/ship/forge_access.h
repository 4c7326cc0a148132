#pragma once

#include "api/direction/direction_target.h"
#include "direction/remote_git.h"
#include "forge/pull_store.h"

namespace banyan {

/// The way to the forge of one of a direction's repositories, with the user's own programs and logins.
class ForgeAccess {
 public:
  ForgeAccess(Request& request, const DirectionTarget& target, const Worktree& tree);

  /// The mainline's, with the repository's settings.
  const Git& git() const { return git_; }
  ForgeRepository repository_of(const std::string& remote, bool for_pushing) const;
  std::unique_ptr<Forge> open(const ForgeRepository& repository) const;

 private:
  Request& request_;
  const Worktree& tree_;
  SandboxPolicy policy_;
  Git git_;
  RemoteGit outside_;
  ForgeUser user_;
};

/// The worktrees, each after those that it depends on, with the names of those.
std::vector<std::pair<const Worktree*, Strings>> in_merging_order(const DirectionTarget& target);

}  // namespace banyan
