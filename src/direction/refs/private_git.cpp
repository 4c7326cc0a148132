#include "direction/refs/private_git.h"

#include "sandbox/directory_key.h"
#include "sandbox/git_views.h"
#include "sandbox/lenders.h"

namespace banyan {

fs::path views_directory(const Direction& direction, const Directories& directories) {
  return fs::weakly_canonical(directories.data) / "views" / direction.id;
}

fs::path view_directory(const Direction& direction, const Worktree& tree, const Directories& directories) {
  // Not by the repository's path, which `project relocate` changes.
  return views_directory(direction, directories) / directory_key(tree.path);
}

Git carrying_git(const Worktree& tree, const SandboxPolicy& policy) {
  const KnownLenders known(policy.directories, {tree.mainline});
  std::vector<Grant> grants;
  for (fs::path& lender : lenders_of(tree.common_dir)) {
    if (known.has(lender)) grants.push_back({Grant::Kind::read, std::move(lender)});
  }
  return carrying_git(policy, tree.common_dir, std::move(grants));
}

}  // namespace banyan
