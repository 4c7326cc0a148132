#include "direction/branches.h"

#include "base/text.h"
#include "git/head_file.h"
#include "git/trees.h"

namespace banyan {

std::string branch_ref(const Worktree& tree) { return "refs/heads/" + tree.branch; }

std::string commit_at(const Git& git, const std::string& ref) {
  const ProcessResult result = git.try_run({"rev-parse", "--quiet", "--verify", ref + "^{commit}"});
  if (result.status != 1) git.require_success(result, {});
  return std::string(trim(result.out));
}

std::string branch_tip(const Git& git, const std::string& branch) { return commit_at(git, "refs/heads/" + branch); }

std::string commit_in_repository(const Git& git, const Worktree& tree, const std::string& ref) {
  auto commit = ref_from_files(tree.common_dir, ref);
  return commit ? std::move(*commit) : commit_at(git, ref);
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
