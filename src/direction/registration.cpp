#include "direction/registration.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "direction/branches.h"
#include "direction/refs/left_locks.h"
#include "direction/refs/plain_refs.h"
#include "direction/spare/spare.h"
#include "direction/worktree_git.h"
#include "git/config.h"
#include "git/repository.h"
#include "git/view/exchange.h"
#include "workspace/names.h"
#include "workspace/workspace.h"

namespace banyan {
namespace {

// In the common directory, while its exchanges are kept out.
constexpr const char* registration_draft = "banyan-adding";

/// With these git gives a new worktree more than the four files of gitrepository-layout(5).
bool has_settings_for_worktrees(const Worktree& tree) {
  const auto mainline = repository_at(tree.mainline);
  return !mainline || entry_exists(mainline->git_dir / "config.worktree") ||
         entry_exists(mainline->git_dir / "info/sparse-checkout");
}

fs::path register_plainly(const Direction& direction, const Worktree& tree) {
  const Fd lock = lock_for_exchange(tree.common_dir);
  DigestCache unused;
  Side repository(tree.common_dir, unused, {});
  const Fd top = repository.folder("");
  const Fd worktrees = repository.make_folder("worktrees");
  repository.remove_tree(registration_draft);
  const auto write = [&](const char* name, const std::string& line) {
    repository.replace(fmt::format("{}/{}", registration_draft, name),
                       SideContent{line + '\n', FileType::file, status_of(top).mode & 0666U});
  };
  write("locked", worktree_lock_reason(direction));
  write("gitdir", tree.path / ".git");
  write("commondir", "../..");
  write("HEAD", "ref: " + branch_ref(tree));
  std::string stem = typeable_name(tree.path.filename().native());
  std::ranges::replace(stem, '.', '-');
  for (int number = 0;; ++number) {
    const std::string name = number == 0 ? stem : stem + std::to_string(number);
    if (try_rename(top, registration_draft, worktrees, name)) return tree.common_dir / "worktrees" / name;
    if (errno != EEXIST) throw system_error("add a worktree to " + tree.common_dir.string());
  }
}

fs::path register_by_git(const Direction& direction, Worktree tree, const SandboxPolicy& policy) {
  const fs::path place = tree.path;
  // Git takes only an empty folder.
  if (!fs::is_empty(place)) tree.path = private_directory(spare_git_dir(direction, tree) / "empty" / place.filename());
  // Relative paths would change the repository's format, and break when only the project is moved.
  std::vector<std::string> arguments{"-c", "worktree.useRelativePaths=false", "worktree", "add", "--quiet"};
  arguments.insert(arguments.end(), {"--no-checkout", "--lock", "--reason", worktree_lock_reason(direction)});
  if (tree.own_branch) arguments.insert(arguments.end(), {"--no-track", "-b", tree.branch});
  arguments.insert(arguments.end(), {"--", tree.path, tree.own_branch ? tree.base_commit : tree.branch});
  // Not to be cancelled: a git that is killed here leaves lock files in the user's repository.
  const RefUpdate update(policy.directories, tree.common_dir, {branch_ref(tree)});
  repository_git(policy, tree).run(arguments);
  const auto added = repository_at(tree.path);
  if (!added || added->git_dir.parent_path() != tree.common_dir / "worktrees") {
    throw Error(ErrorKind::failed, fmt::format("git did not register {} as a worktree", place.string()));
  }
  if (tree.path != place)
    replace_file(added->git_dir / "gitdir", (place / ".git").string() + '\n', 0666 & ~policy.caller.umask);
  return added->git_dir;
}

}  // namespace

void add_worktree(const Direction& direction, Worktree& tree, const SandboxPolicy& policy) {
  fs::create_directories(tree.path);
  const bool is_plain = tree.own_branch && !has_settings_for_worktrees(tree) &&
                        try_create_plain_ref(tree.common_dir, branch_ref(tree), tree.base_commit);
  tree.git_dir = is_plain ? register_plainly(direction, tree) : register_by_git(direction, tree, policy);
  link_to_git_dir(tree, policy.caller.umask);
}

// Goes by the lock and not by the recorded path, which git may since have given to another worktree.
void unregister_worktree(const Direction& direction, const Worktree& tree) {
  if (entry_exists(tree.common_dir / registration_draft)) {
    const Fd lock = lock_for_exchange(tree.common_dir);
    fs::remove_all(tree.common_dir / registration_draft);
  }
  std::error_code error;
  std::vector<fs::path> registered;
  for (const auto& entry : fs::directory_iterator(tree.common_dir / "worktrees", error)) {
    if (trim(read_git_file(entry.path() / "locked")) == worktree_lock_reason(direction) ||
        trim(read_git_file(entry.path() / "gitdir")) == (tree.path / ".git").native()) {
      registered.push_back(entry.path());
    }
  }
  for (const fs::path& git_dir : registered) {
    if (!directory_stands(git_dir)) continue;
    // What identifies it goes last.
    for (const fs::path& part : std::vector<fs::path>(fs::directory_iterator(git_dir), {})) {
      if (part.filename() != "locked") fs::remove_all(part);
    }
    fs::remove_all(git_dir);
  }
}

}  // namespace banyan
