#include "direction/merge/landing.h"

#include <fmt/format.h>

#include "direction/branches.h"
#include "direction/refs/held_locks.h"
#include "direction/refs/left_locks.h"
#include "direction/refs/plain_refs.h"
#include "git/repository.h"

namespace banyan {
namespace {

fs::path mainline_git_dir(const Worktree& worktree) {
  const auto repository = repository_at(worktree.mainline);
  const fs::path& common = worktree.common_dir;
  if (repository && (repository->git_dir == common || repository->git_dir.parent_path() == common / "worktrees")) {
    return repository->git_dir;
  }
  throw Error(
      ErrorKind::refused,
      fmt::format("{} is no longer the repository that the direction was opened in", worktree.mainline.string()),
      "Put it back.");
}

}  // namespace

std::string unfinished_git_operation(const fs::path& git_dir) {
  for (const auto& [file, operation] : {std::pair{"rebase-merge", "a rebase"},
                                        {"rebase-apply", "a rebase"},
                                        {"MERGE_HEAD", "a merge"},
                                        {"CHERRY_PICK_HEAD", "a cherry-pick"},
                                        {"REVERT_HEAD", "a revert"},
                                        {"BISECT_LOG", "a bisection"}}) {
    if (fs::exists(fs::symlink_status(git_dir / file))) return operation;
  }
  return {};
}

void require_mainline_ready(const MergeHost& host, const MergeStep& step, const std::string& tree) {
  const Worktree& worktree = step.worktree;
  const auto refusal = [&](const std::string& problem, const std::string& remedy) {
    return Error(ErrorKind::refused, fmt::format("the mainline of {} {}", worktree.name, problem),
                 fmt::format("{} in {}, then run this again.", remedy, worktree.mainline.string()));
  };
  const fs::path git_dir = mainline_git_dir(worktree);
  if (const std::string operation = unfinished_git_operation(git_dir); !operation.empty()) {
    throw refusal("is in the middle of " + operation, "Finish or abort it");
  }
  const Git git = host.mainline.git(worktree.mainline);
  host.mainline.carry_out();
  const Checkout checkout(host, host.mainline, git, worktree.mainline, git_dir);
  const std::vector<TreeChange> changes = tree_changes(git, step.mainline_from, tree);
  const RepositoryStatus status = checkout.status_around(changes);
  const std::string& branch = status.branch;
  if (branch.empty() || branch != step.target_branch) {
    std::string remedy = "Switch to a branch";
    if (!step.target_branch.empty()) {
      remedy = fmt::format("Run `git switch {}`", step.target_branch);
      if (const std::string holder = holder_of_branch(git, step.target_branch); !holder.empty()) {
        remedy = fmt::format("{0} is checked out in {1}. Run `git switch --detach` there and `git switch {0}`",
                             step.target_branch, holder);
      }
    }
    throw refusal(branch.empty()
                      ? "has a detached HEAD"
                      : fmt::format("is on {}, and the direction was opened on {}", branch, step.target_branch),
                  remedy);
  }
  if (status.head != step.mainline_from) throw refusal("has moved during the merge", "Finish what you are doing");
  IndexHold::require_free(git_dir);
  require_unlocked(locks_of_head({worktree.mainline, git_dir, worktree.common_dir}));

  if (const auto edits = checkout.overlapping_edits(changes, status); !edits.empty()) {
    throw refusal("has uncommitted changes that the merge would overwrite: " + some_paths(edits),
                  "Commit or stash them");
  }
  if (const auto paths = checkout.conflicted_paths(); !paths.empty()) {
    throw refusal("has unresolved conflicts: " + some_paths(paths), "Resolve them and run `git add`");
  }
  if (const auto files = checkout.files_in_the_way(changes); !files.empty()) {
    throw refusal("has ignored files that the merge would overwrite: " + some_paths(files), "Move them away");
  }
}

void release_left_locks(const std::vector<MergeStep>& steps) {
  for (const MergeStep& step : steps) {
    IndexHold::release(step.worktree.git_dir);
    const auto repository = step.moves_mainline() ? repository_at(step.worktree.mainline) : std::nullopt;
    if (repository) IndexHold::release(repository->git_dir);
  }
}

Landing::Held::Held(const MergeHost& host, const MergeStep& held_step)
    : step(held_step),
      git(host.mainline.git(step.worktree.mainline)),
      git_dir(mainline_git_dir(step.worktree)),
      index(git_dir) {}

Landing::Landing(const MergeHost& host, const std::vector<MergeStep>& steps) : host_(host) {
  for (const MergeStep& step : steps) {
    if (step.moves_mainline()) mainlines_.emplace_back(host, step);
  }
}

void Landing::for_each_mainline(const std::function<void(const Held&)>& work) const {
  host_.direction.for_each_worktree([&](std::size_t at) {
    for (const Held& held : mainlines_) {
      if (held.step.worktree.path == host_.direction.worktrees[at].path) work(held);
    }
  });
}

void Landing::require_ready() const {
  for_each_mainline([&](const Held& held) { require_mainline_ready(host_, held.step, held.step.mainline_to); });
}

void Landing::advance() const {
  for_each_mainline([&](const Held& held) {
    const MergeStep& step = held.step;
    const std::vector<TreeChange> changes = tree_changes(held.git, step.mainline_from, step.mainline_to);
    held.index.change_part(held.git, step.worktree.mainline, {}, changes, [&](const Git& git) {
      checkout_of(held, git).advance(step.mainline_from, step.mainline_to, changes);
    });
    move_branch(held, step.mainline_from, step.mainline_to);
  });
}

void Landing::rewind() const {
  std::vector<std::pair<const Held*, std::string>> tips;
  for (const Held& held : mainlines_) {
    const std::string tip = branch_tip(held.git, held.step.target_branch);
    if (tip == held.step.mainline_from || tip == held.step.mainline_to) {
      tips.emplace_back(&held, tip);
    } else if (tip.empty() || !is_ancestor(held.git, held.step.mainline_to, tip)) {
      throw Error(ErrorKind::refused, fmt::format("the mainline of {} has moved since", held.step.worktree.name));
    }
  }
  for (const auto& [held, tip] : tips) move_back(*held, tip);
}

void Landing::finish() const {
  for (const Held& held : mainlines_) {
    if (branch_tip(held.git, held.step.target_branch) != held.step.mainline_from) continue;
    force_files(held, true);
    move_branch(held, held.step.mainline_from, held.step.mainline_to);
  }
}

void Landing::move_back(const Held& held, const std::string& tip) const {
  if (tip == held.step.mainline_to) move_branch(held, held.step.mainline_to, held.step.mainline_from);
  force_files(held, false);
}

void Landing::reverse() const {
  for (const Held& held : mainlines_) {
    const MergeStep& step = held.step;
    const std::string tip = branch_tip(held.git, step.target_branch);
    if (tip == step.mainline_to || tip == step.mainline_from) {
      move_back(held, tip);
    } else if (!tip.empty() && is_ancestor(held.git, step.mainline_to, tip)) {
      host_.notice(
          fmt::format("warning: {} stays merged, since commits were made on top of the merge. Run `banyan "
                      "direction merge {}` to merge the rest.",
                      step.worktree.name, host_.direction.name));
    }
  }
}

Checkout Landing::checkout_of(const Held& held, const Git& git) const {
  return {host_, host_.mainline, git, held.step.worktree.mainline, held.git_dir};
}

void Landing::move_branch(const Held& held, const std::string& from, const std::string& to) const {
  const std::string reason = fmt::format(
      "banyan: {} {}", to == held.step.mainline_to ? "merge" : "take back the merge of", host_.direction.name);
  const std::string branch = "refs/heads/" + held.step.target_branch;
  if (try_move_plain_ref(held.step.worktree.common_dir, {branch, from, to, reason, held.git_dir})) return;
  const fs::path& common_dir = held.step.worktree.common_dir;
  const RefUpdate update(host_.directories, common_dir,
                         {branch, (held.git_dir / "HEAD").lexically_relative(common_dir)});
  held.git.run({"update-ref", "-m", reason, branch, to, from});
}

void Landing::force_files(const Held& held, bool forward) const {
  const MergeStep& step = held.step;
  if (current_branch(held.git) != step.target_branch) return;  // The files are another branch's by now.
  held.index.change(held.git, [&](const Git& git) {
    const Checkout files = checkout_of(held, git);
    if (forward) {
      files.force(tree_changes(held.git, step.mainline_from, step.mainline_to), ForeignFiles::copy_and_replace);
    } else {
      files.force(tree_changes(held.git, step.mainline_to, step.mainline_from), ForeignFiles::leave);
    }
  });
}

}  // namespace banyan
