#include "direction/worktree_git.h"

#include <fmt/format.h>

#include "base/error.h"
#include "git/hooks.h"
#include "os/handles.h"
#include "sandbox/sandbox.h"

namespace banyan {
namespace {

Git plumbing_git(SandboxPolicy policy, const Worktree& tree, bool mainline_writable, const fs::path& directory) {
  policy.scope = {.roots = {{RootKind::project, tree.name, tree.mainline, tree.mainline, mainline_writable}}};
  policy.git = {.views = policy.git.views, .writes_repositories = true};
  policy.grants.push_back({Grant::Kind::write, tree.path});
  Caller caller = policy.caller;
  caller.env["GIT_ALLOW_PROTOCOL"] = "file";
  caller.env["GIT_LFS_SKIP_SMUDGE"] = "1";
  return without_hooks({directory, caller, confined_runner(std::move(policy))});
}

}  // namespace

Git repository_git(SandboxPolicy policy, const Worktree& tree) {
  return plumbing_git(std::move(policy), tree, true, tree.mainline);
}

Git inspecting_git(SandboxPolicy policy, const Worktree& tree) {
  return plumbing_git(std::move(policy), tree, false, tree.mainline);
}

Git filling_git(SandboxPolicy policy, const Worktree& tree, const fs::path& directory) {
  if (!tree.git_dir.empty()) policy.grants.push_back({Grant::Kind::write, tree.git_dir});
  policy.grants.push_back({Grant::Kind::hide, tree.common_dir / "lfs/tmp"});
  return plumbing_git(std::move(policy), tree, false, directory);
}

// Unlike `reset` and `checkout`, this writes no ref.
void check_out_commit(const Git& git, const std::string& commit, const RunOptions& options) {
  git.run({"read-tree", "--reset", "-u", "--no-recurse-submodules", commit}, options);
}

void link_to_git_dir(const Worktree& tree, mode_t umask) {
  const Fd top = open_canonical(tree.path);
  try_remove(top, ".git", FileType::file);
  const Fd file = try_create_file(top, ".git");
  if (!file) throw system_error("write " + (tree.path / ".git").string());
  write_all(file.get(), "gitdir: " + tree.git_dir.string() + '\n');
  set_mode(file, 0666 & ~umask);
}

std::string worktree_lock_reason(const Direction& direction) {
  return fmt::format("Banyan keeps it for the direction {}", direction.id);
}

}  // namespace banyan
