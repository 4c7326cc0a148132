#pragma once

#include <stop_token>

#include "direction/direction.h"
#include "git/git.h"
#include "sandbox/sandbox.h"

// The branches of a repository's remotes. `git` is the mainline's, and `policy` that of a mainline session.
namespace banyan {

struct RemoteBranch {
  std::string remote;
  std::string branch;
  std::string commit;  // empty if the remote has no such branch

  std::string name() const { return remote + '/' + branch; }
  std::string tracking_ref() const { return "refs/remotes/" + name(); }
};

/// Git's output without its line end; empty if it fails.
std::string answer_of(const Git& git, const std::vector<std::string>& arguments);

/// The only remote, or else origin.
std::string usual_remote(const Git& git);
/// What a local branch follows; without a setting, its own name on the usual remote.
RemoteBranch upstream_of(const Git& git, const std::string& branch);
/// Where the worktree's branch is pushed, by git's settings.
std::string push_remote(const Git& git, const Worktree& tree);

/// Says which address a session has given the remote; empty if none has.
std::string sessions_part_in_remote(const Worktree& tree, const std::string& remote);

/// Brings the objects of a branch, with the user's credentials, and moves no ref. Without a name it takes the remote's
/// default branch. Refuses a remote that a session has changed.
RemoteBranch fetch_branch(const Direction& direction, const Worktree& tree, RemoteBranch wanted,
                          const SandboxPolicy& policy, const std::stop_token& stop);
/// Moves its tracking ref. `reason` goes into the reflog.
void note_remote_branch(const Worktree& tree, const RemoteBranch& seen, const std::string& reason,
                        const SandboxPolicy& policy);
/// Makes a local branch follow it.
void set_upstream(const Worktree& tree, const std::string& branch, const RemoteBranch& upstream,
                  const SandboxPolicy& policy);

/// What others have pushed to the worktree's branch, and `head` lacks. Nothing is fetched if it was never on a remote.
std::optional<RemoteBranch> fetch_teammates_work(const Direction& direction, const Worktree& tree,
                                                 const SandboxPolicy& policy, const std::stop_token& stop);

/// The last commit that `commit` shares with the worktree's base: with the local branch, with its upstream, or with
/// where the direction started.
std::string fork_point(const Git& mainline, const Git& inside, const Worktree& tree, const std::string& commit);

}  // namespace banyan
