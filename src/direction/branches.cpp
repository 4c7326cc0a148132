#include "direction/branches.h"

#include "base/text.h"
#include "direction/refs/plain_refs.h"
#include "git/trees.h"

namespace banyan {

std::string branch_ref(const Worktree& tree) { return "refs/heads/" + tree.branch; }

std::string commit_at(const Git& git, const std::string& ref) {
  const ProcessResult result = git.try_run({"rev-parse", "--quiet", "--verify", ref + "^{commit}"});
  if (result.status != 1) git.require_success(result, {});
  return std::string(trim(result.out));
}

std::string branch_tip(const Git& git, const std::string& branch) { return commit_at(git, "refs/heads/" + branch); }

std::string tip_in_repository(const Git& git, const Worktree& tree) {
  const auto refs = plain_refs_at(tree.common_dir, branch_ref(tree));
  return refs ? value_of(*refs, branch_ref(tree)) : branch_tip(git, tree.branch);
}

std::string current_branch(const Git& git) {
  const ProcessResult result = git.try_run({"symbolic-ref", "--quiet", "HEAD"});
  if (result.status != 1) git.require_success(result, {});
  constexpr std::string_view prefix = "refs/heads/";
  return result.out.starts_with(prefix) ? std::string(trim(result.out).substr(prefix.size())) : std::string();
}

std::string holder_of_branch(const Git& git, const std::string& branch) {
  return git_line(git, {"for-each-ref", "--format=%(worktreepath)", "refs/heads/" + branch});
}

}  // namespace banyan
