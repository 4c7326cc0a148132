#include "direction/start_point.h"

#include "base/text.h"
#include "direction/branches.h"
#include "direction/refs/left_locks.h"
#include "direction/refs/private_git.h"
#include "git/history.h"

namespace banyan {

StartPoint find_start_point(const Direction& direction, const Worktree& tree, const std::string& typed,
                            const SandboxPolicy& policy, const std::stop_token& stop) {
  require_plain_revision(typed);
  const Git git = carrying_git(tree, policy);
  const std::string remotes = answer_of(git, {"remote"});
  for (const std::string_view remote : split(remotes, '\n')) {
    if (typed != remote && !typed.starts_with(std::string(remote) + '/')) continue;
    const std::string branch = typed.substr(std::min(typed.size(), remote.size() + 1));
    const auto fetch = [&](const std::string& name) {
      return fetch_branch(direction, tree, {std::string(remote), name}, policy, stop);
    };
    RemoteBranch found = fetch(branch == "HEAD" ? "" : branch);
    const bool is_stand_in = found.commit.empty() && (branch == "main" || branch == "master");
    if (is_stand_in) found = fetch("");
    if (found.commit.empty()) return {};
    note_remote_branch(tree, found, "fetch", policy);
    return {found.commit, found.branch, found, is_stand_in};
  }
  if (std::string tip = branch_tip(git, typed); !tip.empty()) return {std::move(tip), typed};
  return {answer_of(git, {"rev-parse", "--quiet", "--verify", typed + "^{commit}"})};
}

bool make_following_branch(const Worktree& tree, const RemoteBranch& upstream, const SandboxPolicy& policy) {
  const Git git = carrying_git(tree, policy);
  if (!branch_tip(git, upstream.branch).empty()) return false;
  const std::string ref = "refs/heads/" + upstream.branch;
  const RefUpdate update(policy.directories, tree.common_dir, {ref});
  git.run({"update-ref", "-m", "branch: Created from " + upstream.name(), ref, upstream.commit, ""});
  set_upstream(tree, upstream.branch, upstream, policy);
  return true;
}

}  // namespace banyan
