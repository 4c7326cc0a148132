#include "direction/reopening.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "direction/branches.h"
#include "direction/remote_branches.h"
#include "direction/worktree_git.h"
#include "git/trees.h"

namespace banyan {

std::vector<ReopenedWork> plan_reopening(OpeningPlan& plan, const RemovedDirection& removed,
                                         const SandboxPolicy& policy) {
  std::vector<ReopenedWork> found;
  std::vector<KeptWork> left = removed.kept;
  std::erase_if(left, [](const KeptWork& kept) { return kept.ref.empty(); });
  for (Worktree& tree : plan.direction.worktrees) {
    const Git git = inspecting_git(policy, tree);
    // By its commits, since a project may have been renamed or moved.
    const auto kept = std::ranges::find_if(left, [&](const KeptWork& each) {
      return git.try_run({"merge-base", "--is-ancestor", each.head, each.ref}).status == 0;
    });
    if (kept == left.end()) continue;
    if (!tree.own_branch) {
      throw Error(ErrorKind::refused, fmt::format("{} already has a branch named {}", tree.name, tree.branch),
                  "Kept work goes on in a new branch. Choose another name for it.");
    }
    if (const std::string tip = kept->base_branch.empty() ? "" : branch_tip(git, kept->base_branch); !tip.empty()) {
      tree.base_branch = kept->base_branch;
      tree.base_commit = tip;
    }
    if (auto fork = answer_of(git, {"merge-base", tree.base_commit, kept->head}); !fork.empty())
      tree.base_commit = std::move(fork);
    found.push_back({tree.mainline, kept->head, commit_at(git, kept->ref)});
    std::vector<std::string> rest = kept->refs;
    std::erase(rest, kept->ref);
    if (!kept->kept_in.empty()) rest.push_back(kept->kept_in);
    if (!rest.empty())
      plan.notices.push_back(
          fmt::format("More of {} was kept, and stays where it is: {}.", tree.name, some_paths(rest)));
    left.erase(kept);
  }
  if (found.empty()) {
    throw Error(ErrorKind::not_found, fmt::format("none of these projects still has the work of {}", removed.name),
                fmt::format("It was kept as {}.", left.front().ref));
  }
  for (const KeptWork& kept : left)
    plan.notices.push_back(
        fmt::format("warning: the work of {} is left out, since no copied project has it.", kept.name));
  return found;
}

void bring_back(const Git& git, const ReopenedWork& work) {
  check_out_commit(git, work.files, {});
  // These were added by force, and would be nobody's work once they are out of the index.
  const std::string ignored = git.run({"ls-files", "-z", "--cached", "--ignored", "--exclude-standard"});
  git.run({"reset", "--quiet", "--mixed", work.head, "--"});
  if (!ignored.empty())
    git.run({"update-index", "--add", "--remove", "--replace", "-z", "--stdin"}, {.input = ignored});
}

}  // namespace banyan
