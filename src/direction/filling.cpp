#include "direction/filling.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "direction/branches.h"
#include "direction/carry/filter_state.h"
#include "direction/carry/large_files.h"
#include "direction/carry/local_files.h"
#include "direction/carry/record.h"
#include "direction/ignored_files.h"
#include "direction/missing_objects.h"
#include "direction/refs/left_locks.h"
#include "direction/refs/ref_files.h"
#include "direction/submodules.h"
#include "direction/worktree_git.h"
#include "git/repository.h"
#include "index/ignore_settings.h"
#include "sandbox/direction_variables.h"

namespace banyan {
namespace {

class Filling {
 public:
  Filling(const Direction& direction, const Worktree& tree, const SandboxPolicy& policy, const FillingOrder& order)
      : direction_(direction),
        tree_(tree),
        policy_(policy),
        order_(order),
        options_{.timeout = std::chrono::hours(2), .stop = order.stop} {}

  Filled fill() && {
    const IgnoreSettings config = IgnoreSettings::read(policy_.caller, repository_at(tree_.mainline));
    for (const std::string& name : carry_filter_state(tree_, config.entries)) {
      add_gap(fmt::format("{} in the git directory of {} is too large to copy, so a filter may miss it.", name,
                          tree_.name));
    }
    if (!tree_.own_branch) fetch_missing_objects(direction_, tree_, config.entries, policy_, options_);
    carry_around(tree_.mainline, config.hooks_path, [&] { check_out(); });
    anchor_hooks(config.hooks_path);
    fill_submodules(tree_.path, tree_.mainline);
    add_gap(fill_large_files(tree_, git_in(tree_.path), config.entries, policy_.caller, options_));
    return std::move(filled_);
  }

 private:
  Git git_in(const fs::path& directory) const { return filling_git(policy_, tree_, directory); }

  void add_gap(std::string gap) {
    if (!gap.empty()) filled_.gaps.push_back(std::move(gap));
  }

  /// From a worktree, a path such as `.git/hooks` or `../hooks` leads nowhere, and git would pass over the hooks.
  void anchor_hooks(const fs::path& configured) const {
    const fs::path hooks = normal_path(tree_.mainline / configured);
    if (configured.is_absolute() || Relocation(direction_).path(hooks) != hooks) return;
    LockedGitFile(open_canonical(tree_.git_dir), worktree_settings_file)
        .commit(format_git_config({{"core.hookspath", hooks, ""}}));
  }

  void check_out() const {
    // Unlike `reset` and `checkout`, this writes no ref.
    git_in(tree_.path)
        .run({"-c", fmt::format("checkout.workers={}", order_.cores), "read-tree", "--reset", "-u",
              "--no-recurse-submodules", "HEAD"},
             options_);
  }

  /// Carries what git ignores in one of the mainline's work trees: the dependencies before the checkout, and the rest
  /// after it.
  void carry_around(const fs::path& original, const fs::path& hooks, const std::function<void()>& checkout) {
    Copier copier(direction_, original, options_.stop);
    const auto ignored = ignored_entries_to_copy(git_in(original), options_.stop);
    Installations installations;
    if (order_.with_dependencies) installations = carry_installations(copier, ignored, git_in(copier.copy()));
    checkout();
    std::ranges::move(check_dependencies(copier, installations), std::back_inserter(filled_.dependencies));
    LocalFiles local = carry_local_files(copier, ignored, included_among(ignored, direction_, tree_, original), hooks);
    const std::string prefix = original == tree_.mainline ? "" : original.lexically_relative(tree_.mainline) / "";
    for (const std::string& gap : local.gaps) add_gap(fmt::format("{}:{}{}", tree_.name, prefix, gap));
    std::ranges::move(installations.carried, std::back_inserter(local.carried));
    record_carried_contents(tree_, local.carried);
  }

  void fill_submodules(const fs::path& directory, const fs::path& original) {
    const Git git = git_in(directory);
    for (const auto& [name, path] : submodules_of(git, directory)) {
      if (std::ranges::count(direction_.worktrees, directory / path, &Worktree::path) > 0) continue;
      const std::string label = tree_.name + ':' + (directory / path).lexically_relative(tree_.path).string();
      const fs::path source = original / path;
      if (!repository_at(source)) {
        add_gap(fmt::format("The submodule {} is empty, since the mainline has no copy of it.", label));
        continue;
      }
      const std::string key = "submodule." + name;
      const ProcessResult result =
          git.try_run({"-c", key + ".url=" + source.string(), "-c", key + ".active=true", "submodule", "--quiet",
                       "update", "--checkout", "--no-fetch", "--no-recommend-shallow", "--", path},
                      options_);
      if (result.status != 0) {
        add_gap(
            fmt::format("The submodule {} could not be filled from the mainline's copy: {}", label, trim(result.err)));
        continue;
      }
      const std::string url(trim(git_in(source).try_run({"config", "remote.origin.url"}).out));
      if (!url.empty()) git_in(directory / path).run({"config", "--", "remote.origin.url", url});
      carry_around(source, IgnoreSettings::read(policy_.caller, repository_at(source)).hooks_path, [] {});
      fill_submodules(directory / path, source);
    }
  }

  const Direction& direction_;
  const Worktree& tree_;
  const SandboxPolicy& policy_;
  const FillingOrder& order_;
  RunOptions options_;
  Filled filled_;
};

}  // namespace

void add_worktree(const Direction& direction, Worktree& tree, const SandboxPolicy& policy) {
  fs::create_directories(tree.path);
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
    throw Error(ErrorKind::failed, fmt::format("git did not register {} as a worktree", tree.path.string()));
  }
  tree.git_dir = added->git_dir;
}

Filled fill_worktree(const Direction& direction, const Worktree& tree, const SandboxPolicy& policy,
                     const FillingOrder& order) {
  return Filling(direction, tree, policy, order).fill();
}

}  // namespace banyan
