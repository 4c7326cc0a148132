#include "direction/filling.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "direction/carry/filter_state.h"
#include "direction/carry/large_files.h"
#include "direction/carry/local_files.h"
#include "direction/carry/record.h"
#include "direction/ignored_files.h"
#include "direction/missing_objects.h"
#include "direction/refs/ref_files.h"
#include "direction/spare/spare_files.h"
#include "direction/submodules.h"
#include "direction/worktree_git.h"
#include "git/head_file.h"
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
    const auto mainline = repository_at(tree_.mainline);
    if (!tree_.own_branch || !mainline || head_from_files(*mainline) != tree_.base_commit)
      fetch_missing_objects(direction_, tree_, config.entries, policy_, options_);
    Copier copier(direction_, tree_.mainline, options_.stop);
    const std::vector<std::string> ignored = ignored_in(tree_.mainline);
    const Git git = git_in(tree_.path).with_setting(fmt::format("checkout.workers={}", order_.cores));
    Installations installations =
        order_.is_spare
            ? update_spare_worktree(copier, {tree_, git, policy_, order_.tables, config.entries, ignored, options_})
            : install(copier, ignored, git);
    if (!order_.is_spare) check_out_commit(git, "HEAD", options_);
    carry_the_rest(copier, ignored, std::move(installations), config.hooks_path);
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

  /// In one of the mainline's work trees.
  std::vector<std::string> ignored_in(const fs::path& original) const {
    const auto repository = original == tree_.mainline ? repository_at(original) : std::nullopt;
    const auto files = repository ? WorkTreeFiles::read(order_.tables, policy_, *repository) : std::nullopt;
    return files ? files->ignored() : ignored_entries_to_copy(git_in(original), options_.stop);
  }

  /// `git` runs in the copy.
  Installations install(Copier& copier, const std::vector<std::string>& ignored, const Git& git) const {
    if (!order_.with_dependencies) return {};
    return carry_installations(copier, ignored, std::bind_front(committed_among, git, "HEAD"));
  }

  /// Of what git ignores, to a copy that is checked out and has its dependencies.
  void carry_the_rest(Copier& copier, const std::vector<std::string>& ignored, Installations installations,
                      const fs::path& hooks) {
    const fs::path& original = copier.original();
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
      Copier copier(direction_, source, options_.stop);
      const std::vector<std::string> ignored = ignored_in(source);
      carry_the_rest(copier, ignored, install(copier, ignored, git_in(directory / path)),
                     IgnoreSettings::read(policy_.caller, repository_at(source)).hooks_path);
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

Filled fill_worktree(const Direction& direction, const Worktree& tree, const SandboxPolicy& policy,
                     const FillingOrder& order) {
  return Filling(direction, tree, policy, order).fill();
}

}  // namespace banyan
