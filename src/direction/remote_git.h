#pragma once

#include "direction/direction.h"
#include "git/git.h"
#include "sandbox/sandbox.h"

namespace banyan {

/// The URL as `RemoteGit` may be given it. Refuses a remote on this machine that sessions can write, since its hooks
/// would run as the user.
std::string checked_remote_url(std::string_view url, const Direction& direction, const Worktree& tree,
                               const SandboxPolicy& policy);

/// Git outside the sandbox, where the user's credentials are. It therefore has none of the repository's hooks or
/// settings. It must write no ref, since git keeps those beside the real git directory all the same.
class RemoteGit {
 public:
  /// The name of its one remote.
  static constexpr const char* remote = "banyan-remote";

  RemoteGit(const Worktree& tree, const std::vector<std::string>& urls, const SandboxPolicy& policy);
  RemoteGit(const RemoteGit&) = delete;
  RemoteGit& operator=(const RemoteGit&) = delete;
  ~RemoteGit();

  const Git& git() const { return git_; }

 private:
  fs::path scratch_;
  Git git_;
};

}  // namespace banyan
