#include "api/ship/forge_access.h"

#include <algorithm>

#include "api/progress.h"
#include "api/request.h"
#include "deps/graph.h"
#include "direction/refs/private_git.h"
#include "direction/remote_branches.h"
#include "forge/recognition.h"
#include "git/remotes.h"
#include "sandbox/trusted_path.h"

namespace banyan {

ForgeAccess::ForgeAccess(Request& request, const DirectionTarget& target, const Worktree& tree)
    : request_(request),
      tree_(tree),
      policy_(target.mainline.sandbox_policy()),
      git_(carrying_git(tree, policy_)),
      outside_(tree, {}, policy_),
      user_{request.caller().env, outside_.git(), request.stop()} {
  user_.env["PATH"] = trusted_search_path(policy_);
}

ForgeRepository ForgeAccess::repository_of(const std::string& remote, bool for_pushing) const {
  return recognise_forge(user_, policy_.settings,
                         answer_of(git_, {"remote", "get-url", for_pushing ? "--push" : "--no-push", "--", remote}));
}

std::unique_ptr<Forge> ForgeAccess::open(const ForgeRepository& repository) const {
  // From the file, since a sandbox is shown no login that an address holds.
  std::string address;
  for (const auto& [key, value, remote] : users_remotes(tree_.common_dir)) {
    const auto parsed = RemoteAddress::parse(value);
    if (parsed && parsed->is_web() && (repository.site + '/').starts_with(parsed->origin() + '/') &&
        (address.empty() || parsed->path.ends_with(repository.path)))
      address = value;
  }
  return open_forge({user_, repository, address, progress_shower(request_)});
}

std::vector<std::pair<const Worktree*, Strings>> in_merging_order(const DirectionTarget& target) {
  const Scope& scope = target.inside.scope();
  const auto tree_of_root = [&](const std::string& root) {
    return innermost_around(target.direction.worktrees, scope.root(root).path);
  };
  const DependencyGraph graph = read_dependency_graph(target.inside.boundary());
  std::vector<std::pair<const Worktree*, Strings>> ordered;
  const auto add = [&](const Worktree* tree) {
    if (tree == nullptr || std::ranges::count(ordered, tree, [](const auto& each) { return each.first; }) > 0) return;
    Strings needed;
    for (const PackageUse& use : graph.uses) {
      const Worktree* provider = tree_of_root(graph.provider(use).root);
      if (tree_of_root(graph.consumer(use).root) == tree && provider != nullptr && provider != tree &&
          std::ranges::count(needed, provider->name) == 0)
        needed.push_back(provider->name);
    }
    ordered.emplace_back(tree, std::move(needed));
  };
  for (const std::string& root : graph.roots_in_order()) add(tree_of_root(root));
  for (const Worktree& tree : target.direction.worktrees) add(&tree);
  return ordered;
}

}  // namespace banyan
