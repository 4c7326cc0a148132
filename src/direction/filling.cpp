#include "direction/filling.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "direction/branches.h"
#include "direction/ignored_files.h"
#include "direction/refs/left_locks.h"
#include "direction/submodules.h"
#include "direction/worktree_git.h"
#include "git/repository.h"

namespace banyan {
namespace {

class Filling {
 public:
  Filling(const Direction& direction, const Worktree& tree, const SandboxPolicy& policy, const std::stop_token& stop)
      : direction_(direction), tree_(tree), policy_(policy), options_{.timeout = std::chrono::hours(2), .stop = stop} {}

  std::vector<std::string> fill(std::size_t cores) && {
    // Unlike `reset` and `checkout`, this writes no ref.
    git_in(tree_.path)
        .run({"-c", fmt::format("checkout.workers={}", cores), "read-tree", "--reset", "-u", "--no-recurse-submodules",
              "HEAD"},
             options_);
    fill_submodules(tree_.path, tree_.mainline);
    fill_large_files();
    copy_ignored();
    return std::move(gaps_);
  }

 private:
  Git git_in(const fs::path& directory) const { return filling_git(policy_, tree_, directory); }

  void fill_submodules(const fs::path& directory, const fs::path& original) {
    const Git git = git_in(directory);
    for (const auto& [name, path] : submodules_of(git, directory)) {
      if (std::ranges::count(direction_.worktrees, directory / path, &Worktree::path) > 0) continue;
      const std::string label = tree_.name + ':' + (directory / path).lexically_relative(tree_.path).string();
      const fs::path source = original / path;
      if (!repository_at(source)) {
        gaps_.push_back(fmt::format("The submodule {} is empty, since the mainline has no copy of it.", label));
        continue;
      }
      const std::string key = "submodule." + name;
      const ProcessResult result =
          git.try_run({"-c", key + ".url=" + source.string(), "-c", key + ".active=true", "submodule", "--quiet",
                       "update", "--checkout", "--no-fetch", "--no-recommend-shallow", "--", path},
                      options_);
      if (result.status != 0) {
        gaps_.push_back(
            fmt::format("The submodule {} could not be filled from the mainline's copy: {}", label, trim(result.err)));
        continue;
      }
      const std::string url(trim(git_in(source).try_run({"config", "remote.origin.url"}).out));
      if (!url.empty()) git_in(directory / path).run({"config", "--", "remote.origin.url", url});
      fill_submodules(directory / path, source);
    }
  }

  void fill_large_files() {
    std::error_code error;
    const fs::path attributes = tree_.path / ".gitattributes";
    const bool declared = fs::is_regular_file(fs::symlink_status(attributes, error)) &&
                          read_file(attributes).value_or("").find("filter=lfs") != std::string::npos;
    if (!declared && !fs::exists(tree_.common_dir / "lfs/objects", error)) return;
    const Git git = git_in(tree_.path);
    const ProcessResult checkout = git.try_run({"--no-literal-pathspecs", "lfs", "checkout"}, options_);
    const ProcessResult listing = git.try_run({"--no-literal-pathspecs", "lfs", "ls-files"}, options_);
    if (listing.status != 0) {
      const auto cause = split(checkout.err.empty() ? listing.err : checkout.err, '\n');
      gaps_.push_back(fmt::format("The LFS files of {} are only pointers: {}", tree_.name,
                                  cause.empty() ? "git lfs failed." : cause.front()));
      return;
    }
    const auto pointers = std::ranges::count_if(split(listing.out, '\n'), [](std::string_view line) {
      return line.substr(line.find(' ') + 1).starts_with('-');
    });
    if (pointers == 0) return;
    gaps_.push_back(
        fmt::format("{} has only a pointer for {} that it has no local object of. Run `git lfs pull` in {}.",
                    tree_.name, counted(pointers, "LFS file"), tree_.path.string()));
  }

  void copy_ignored() {
    const auto ignored = ignored_entries_to_copy(git_in(tree_.mainline), options_.stop);
    const auto included = included_among(ignored, direction_, tree_, tree_.mainline);
    record_carried_files(tree_, included);
    for (const std::string& path : included) {
      throw_if_stopped(options_.stop);
      if (const auto cause = copy_entry(tree_.mainline, path, tree_.path)) {
        gaps_.push_back(fmt::format("{}:{} was not copied: {}.", tree_.name, path, *cause));
      }
    }
  }

  const Direction& direction_;
  const Worktree& tree_;
  const SandboxPolicy& policy_;
  RunOptions options_;
  std::vector<std::string> gaps_;
};

}  // namespace

void add_worktree(const Direction& direction, Worktree& tree, const SandboxPolicy& policy) {
  fs::create_directories(tree.path);
  std::vector<std::string> arguments{
      "worktree", "add", "--quiet", "--no-checkout", "--lock", "--reason", worktree_lock_reason(direction)};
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

std::vector<std::string> fill_worktree(const Direction& direction, const Worktree& tree, const SandboxPolicy& policy,
                                       std::size_t cores, const std::stop_token& stop) {
  return Filling(direction, tree, policy, stop).fill(cores);
}

}  // namespace banyan
