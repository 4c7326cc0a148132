#include "direction/refs/private_git.h"

#include <fmt/format.h>

#include "base/error.h"
#include "direction/refs/ref_files.h"
#include "git/config.h"
#include "git/hooks.h"
#include "sandbox/directory_key.h"
#include "sandbox/plan.h"

namespace banyan {
namespace {

// Packs are read-only inside, so fetched and large objects stay loose. The log of HEAD is in the real repository, where
// it keeps a commit from `gc` until the branch is carried.
constexpr std::string_view private_settings = R"([include]
	path = mainline-config
[core]
	bare = false
	logAllRefUpdates = true
	bigFileThreshold = 1024g
[gc]
	auto = 0
	writeCommitGraph = false
[maintenance]
	auto = false
[fetch]
	unpackLimit = 2000000000
	writeCommitGraph = false
[extensions]
	preciousObjects = true
)";

/// Git reads a repository's format without following includes.
std::string private_config(const std::string& real_config) {
  std::string text(private_settings);
  for (const auto& [key, value, subsection] : parse_git_config(real_config)) {
    if (key != "core.repositoryformatversion" && !key.starts_with("extensions.")) continue;
    const auto dot = key.find('.');
    text += fmt::format("[{}]\n\t{} = {}\n", key.substr(0, dot), key.substr(dot + 1), value);
  }
  return text;
}

void put_git_file(const Fd& git_dir, const std::string& name, const std::string& content) {
  if (read_beneath(git_dir, name) != content) LockedGitFile(git_dir, name).commit(content);
}

}  // namespace

fs::path views_directory(const Direction& direction, const Directories& directories) {
  return fs::weakly_canonical(directories.data) / "views" / direction.id;
}

fs::path view_directory(const Direction& direction, const Worktree& tree, const Directories& directories) {
  // Not by the repository's path, which `project relocate` changes.
  return views_directory(direction, directories) / directory_key(tree.path);
}

bool can_have_view(const Worktree& tree) { return !entry_exists(tree.common_dir / "reftable"); }

void refresh_private_git(const Worktree& tree, const fs::path& private_dir) {
  const Fd view = try_open_canonical(private_directory(private_dir));
  const Fd own = try_open_canonical(tree.git_dir);
  if (!view || !own) throw system_error("open the git directory of " + tree.path.string());
  try_create_directory(view, "refs", 0700);
  const std::string config = read_git_file(tree.common_dir / "config");
  put_git_file(view, "mainline-config", config);
  if (read_beneath(view, "config").empty()) put_git_file(view, "config", private_config(config));
  for (const char* name : {"HEAD", "shallow"}) put_git_file(view, name, read_file(tree.common_dir / name).value_or(""));

  // Only what exists can be mounted. LFS objects would otherwise stay private, and an agent could write this config.
  std::error_code unwritable;
  fs::create_directory(tree.common_dir / "lfs", unwritable);
  try_create_file(own, "config.worktree");
}

Git carrying_git(const Worktree& tree, const SandboxPolicy& policy) {
  std::vector<fs::path> untrusted = untrusted_paths(policy);
  SandboxPolicy narrow{
      .scope = Scope{.roots = {{RootKind::repository, tree.name, tree.common_dir, tree.common_dir, false}}},
      .caller = policy.caller,
      .directories = policy.directories,
      .enabled = policy.enabled,
      .grants = {{Grant::Kind::write, tree.common_dir}},
      .untrusted = std::move(untrusted)};
  return without_hooks({tree.common_dir, policy.caller,
                        [run = confined_runner(std::move(narrow))](Command command, const RunOptions& options) {
                          command.argv.insert(command.argv.begin() + 1, "--git-dir=.");
                          command.env["GIT_ALLOW_PROTOCOL"] = "none";
                          return run(std::move(command), options);
                        }});
}

}  // namespace banyan
