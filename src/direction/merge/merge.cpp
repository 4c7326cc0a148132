#include "direction/merge/merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/shell.h"
#include "base/text.h"
#include "direction/directions.h"
#include "direction/ignored_files.h"
#include "direction/merge/landing.h"
#include "direction/merge/mediation.h"
#include "direction/merge/merge_ending.h"
#include "direction/merge/merge_hooks.h"
#include "direction/merge/merge_watch.h"
#include "direction/merge/staging.h"
#include "direction/merge/submodule_commits.h"
#include "git/head_file.h"

namespace banyan {
namespace {

bool may_have_hooks(const RepositoryMerge& merge) { return merge.needed && merge.customs.may_have_hooks; }

class Merger {
 public:
  Merger(const MergeHost& host, const MergeRequest& request)
      : host_(host), request_(request), plan_(plan_merge(host, request.kind)) {}

  MergePlan run() && {
    if (const auto refusal = plan_.refusal()) throw Error(*refusal);
    if (!plan_.needed()) return std::move(plan_);
    if (plan_.has_conflicts()) require_mediator();
    begin_direction_turn();
    begin();
    try {
      find_customs();
      pass_work_through_hooks();
      // Any git in the direction after the staging makes its view copy the new index.
      const bool commits_need_files = plan_.has_conflicts() || std::ranges::any_of(plan_.repositories, may_have_hooks);
      if (!commits_need_files) make_commits();
      stage();
      if (plan_.has_conflicts()) mediate();
      if (commits_need_files) make_commits();
      verify();
      land();
    } catch (const std::exception& failure) {
      throw undone(failure);
    }
    // A crash in a long hook must not make the next daemon land the merge again.
    tell_mainline_hooks(host_, request_, plan_, [&] { record(MergePhase::closing); });
    // Before the direction's branches follow, so that they stay when the merge is undone.
    landing_turn_.reset();
    try {
      close_merge(host_, entry_);
      tell_direction_hooks(host_, request_, plan_);
    } catch (const std::exception& failure) {
      host_.notice(fmt::format("warning: the direction's branches are behind, and will follow at the next command: {}",
                               failure.what()));
    }
    return std::move(plan_);
  }

 private:
  /// For a merge it only keeps the mediator's edits from being a turn, whose undo would bring the conflicts back.
  void begin_direction_turn() {
    if (direction_turn_ || (plan_.kind == MergeKind::merge && !plan_.has_conflicts())) return;
    direction_turn_ = host_.inside.begin_turn(plan_.kind);
  }

  void begin() {
    entry_ = {host_.direction.id, MergePhase::staging, host_.sandboxed, plan_.kind};
    for (const RepositoryMerge& merge : plan_.repositories) entry_.steps.push_back(merge.step);
    save_direction(host_, entry_);
    for (std::size_t at = 0; at < entry_.steps.size(); ++at) plan_.repositories[at].step = entry_.steps[at];
  }

  /// Again after a hook or the mediator, which can change the name and the signing in a view.
  void find_customs() {
    host_.direction.for_each_worktree([&](std::size_t at) {
      RepositoryMerge& merge = plan_.repositories[at];
      if (!merge.needed && !plan_.has_conflicts()) return;
      merge.customs = host_.inside.customs(merge.step.worktree.path);
      merge.mainline_customs = host_.mainline.customs(merge.step.worktree.mainline);
    });
  }

  void record(MergePhase phase) {
    MergeEntry entry = entry_;
    entry.steps.clear();
    for (const RepositoryMerge& merge : plan_.repositories) entry.steps.push_back(merge.step);
    MergeJournal(host_.database).record(entry, phase);
    entry_ = std::move(entry);
  }

  void mark_staged() {
    staged_ = host_.capture();
    mark_as_own(host_, entry_, *staged_);
  }

  void require_mediator() const {
    try {
      require_mediable(plan_);
      request_.require_mediator();
    } catch (const Error& cause) {
      const Error error = unresolved(cause);
      throw Error(error.kind(), error.what(), "Nothing was changed. " + error.hint());
    }
  }

  DraftCommit run_hooks(const CommitHooks& hooks) {
    mark_staged();
    try {
      return hooks.run(entry_, staged_.value());
    } catch (const HookRefusal& refusal) {
      cut_off_ = refusal.killed;
      throw;
    }
  }

  /// First, since a hook may reformat the work. A squash's hooks see it with the rest.
  void pass_work_through_hooks() {
    if (request_.commits.squash) return;
    for (RepositoryMerge& merge : plan_.repositories) {
      if (!merge.needed || merge.work.files.empty() || !merge.customs.may_have_hooks) continue;
      const CommitHooks hooks(host_, request_, merge.step, draft_of_work(host_, request_.commits, merge));
      if (!hooks.any()) continue;
      const DraftCommit passed = run_hooks(hooks);
      merge.work_message = passed.message;
      if (passed.tree != merge.work.tree) replace_work(host_, plan_.kind, merge, passed.tree);
    }
    if (!staged_) return;
    staged_.reset();
    forget_own(host_, entry_);
    record(MergePhase::staging);
    if (const auto refusal = plan_.refusal()) throw Error(*refusal);
    if (plan_.has_conflicts()) require_mediator();
    begin_direction_turn();
    find_customs();
  }

  DraftCommit pass_merge_through_hooks(MergeStep& step, DraftCommit draft) {
    const CommitHooks hooks(host_, request_, step, draft);
    if (!hooks.any()) return draft;
    DraftCommit passed = run_hooks(hooks);
    if (passed.tree == step.merged_tree) return passed;
    MergeStep further = step;
    further.index_tree = further.work_tree = step.merged_tree;
    further.merged_tree = step.merged_tree = passed.tree;
    record(MergePhase::staging);
    {
      const MergeWatch watch(host_, entry_);
      stage_merge(host_, further);
    }
    mark_staged();
    return passed;
  }

  void make_commits() {
    const auto make = [&](RepositoryMerge& merge) {
      const auto pass_hooks = [&](DraftCommit draft) {
        return merge.customs.may_have_hooks ? pass_merge_through_hooks(merge.step, std::move(draft)) : draft;
      };
      make_merge_commits(host_, {plan_.kind, request_.commits, pass_hooks, request_.stop}, merge);
    };
    // Hooks share the journal, and a key may ask for its passphrase.
    const auto waits_its_turn = [](const RepositoryMerge& merge) {
      return !merge.customs.ask_nothing() || merge.mainline_customs.may_sign;
    };
    host_.direction.for_each_worktree([&](std::size_t at) {
      if (!waits_its_turn(plan_.repositories[at])) make(plan_.repositories[at]);
    });
    for (RepositoryMerge& merge : plan_.repositories) {
      if (waits_its_turn(merge)) make(merge);
    }
  }

  void stage() {
    host_.direction.for_each_worktree([&](std::size_t at) {
      MergeStep& step = plan_.repositories[at].step;
      const Git git = host_.inside.git(step.worktree.path);
      if (plan_.has_conflicts()) step.ignored = ignored_entries(git, {});
      receive_submodule_commits(host_, step.worktree, tree_changes(git, step.work_tree, step.merged_tree));
      stage_merge(host_, step);
    });
    const auto kept_its_files = [](const RepositoryMerge& merge) {
      return merge.step.merged_tree == merge.step.work_tree && merge.work_message.empty();
    };
    if (!std::ranges::all_of(plan_.repositories, kept_its_files) || plan_.has_conflicts()) return mark_staged();
    staged_ = host_.checkpoints.get(entry_.before);
  }

  void mediate() {
    const std::string brief = mediator_brief(host_, plan_, request_.ledgers());
    record(MergePhase::mediating);
    for (const RepositoryMerge& merge : plan_.repositories) stage_conflicts(host_, merge.step, merge.trial.conflicts);
    try {
      run_mediator(brief);
      for (RepositoryMerge& merge : plan_.repositories) accept_mediation(host_, merge);
    } catch (const Error& cause) {
      throw unresolved(cause);
    }
    for (const RepositoryMerge& merge : plan_.repositories) restage_git_state(host_, merge.step);
    mark_staged();
    record(MergePhase::staging);
    find_customs();
  }

  void run_mediator(const std::string& brief) {
    const MergeWatch watch(host_, entry_);
    cut_off_ = true;
    request_.mediate(brief);
    cut_off_ = false;
  }

  /// What the commands write is taken back even if they pass, or the next merge would commit it.
  void verify() {
    const auto commands = request_.verify_commands();
    if (!commands) return;
    if (entry_.own.empty()) mark_staged();
    record(MergePhase::verifying);
    try {
      const MergeWatch watch(host_, entry_);
      commands();
    } catch (const CommandCutOff&) {
      cut_off_ = true;
      throw;
    }
    record(MergePhase::staging);
    for (const MergeStep& step : entry_.steps) restage_git_state(host_, step);
    discard_writes(host_, entry_, staged_.value());
  }

  void land() {
    if (request_.stop.stop_requested()) throw Error(ErrorKind::cancelled, "the merge was cancelled");
    std::vector<MergeStep> steps(plan_.repositories.size());
    host_.inside.carry_out();
    host_.direction.for_each_worktree([&](std::size_t at) {
      RepositoryMerge& merge = plan_.repositories[at];
      const MergeStep& step = steps[at] = merge.step;
      const Git git = host_.inside.git(step.worktree.path);
      const auto head = head_from_files({step.worktree.path, step.worktree.git_dir, step.worktree.common_dir});
      if ((head ? head : git.head_commit()) != step.head) throw branch_moved_meanwhile(step);
      const bool merging = plan_.kind == MergeKind::merge;
      const auto changes = tree_changes(git, merging ? step.mainline_from : step.work_tree, step.merged_tree);
      merge.files = paths_of(changes);
      if (step.moves_mainline()) send_submodule_commits(host_, step.worktree, changes);
    });
    if (plan_.kind == MergeKind::merge) request_.progress("landing", "Moving the mainlines.");
    // Before the locks are taken, so that recovery knows where to look for them.
    record(MergePhase::staging);
    const Landing landing(host_, steps);
    landing.require_ready();
    for (const MergeStep& step : steps) keep_staged_versions(host_, step);
    if (plan_.kind == MergeKind::merge) landing_turn_ = host_.mainline.begin_turn(plan_.kind);
    record(MergePhase::landing);
    landing.advance();
  }

  Error unresolved(const Error& cause) const {
    std::vector<std::string> places;
    std::string commands;
    std::string other_side = "the mainline";
    for (const RepositoryMerge& merge : plan_.repositories) {
      if (merge.trial.clean) continue;
      const MergeStep& step = merge.step;
      places.push_back(fmt::format("{} ({})", step.worktree.name, some_paths(merge.trial.conflicted_paths())));
      // What was fetched may have no ref yet.
      const bool is_fetched = host_.sources.contains(step.worktree.path);
      if (is_fetched) other_side = step.target_branch;
      commands +=
          fmt::format("\n  cd {} && {}git merge {}", shell_word(step.worktree.path.string()),
                      merge.work.files.empty() ? "" : "git add -A && git commit -m 'Save work' && ",
                      shell_word(is_fetched || step.target_branch.empty() ? step.mainline_from : step.target_branch));
    }
    return {cause.kind(),
            fmt::format("{} conflicts with {} in {}, and {}", host_.direction.name, other_side, join(places, " and "),
                        cause.what()),
            fmt::format("{}To resolve it by hand, run{}\nthen fix the files, commit{}.",
                        cause.hint().empty() ? "" : cause.hint() + " ", commands,
                        plan_.kind == MergeKind::merge
                            ? fmt::format(", and run `banyan direction merge {}` again", host_.direction.name)
                            : "")};
  }

  Error undone(const std::exception& failure) {
    const auto* error = dynamic_cast<const Error*>(&failure);
    const ErrorKind kind = error != nullptr ? error->kind() : ErrorKind::failed;
    bool exact = false;
    try {
      if (cut_off_ || request_.stop.stop_requested()) clear_locks_of_commands(host_, entry_);
      exact = take_back(host_, entry_, Changes::the_merges, staged_);
    } catch (const std::exception& second) {
      return {kind, fmt::format("{}; and the merge could not be taken back: {}", failure.what(), second.what()),
              "Remove the cause. The next command then finishes the merge or takes it back, in all repositories."};
    }
    return {
        kind, failure.what(),
        std::string(trim((exact ? "The mainline and the direction are as they were. " : "The mainline is as it was. ") +
                         hint_of(failure)))};
  }

  const MergeHost& host_;
  const MergeRequest& request_;
  MergePlan plan_;
  MergeEntry entry_;
  std::optional<Checkpoint> staged_;  // the files before a hook, the mediator or the verify commands ran on them
  std::shared_ptr<void> direction_turn_;
  std::shared_ptr<void> landing_turn_;  // lasts through a reversal, which then leaves no record
  bool cut_off_ = false;                // one of those was killed
};

}  // namespace

void require_repositories_settled(const MergeHost& host) {
  const MergeJournal journal(host.database);
  for (const std::string& id : journal.direction_ids()) {
    const auto other = Directions(host.database).with_id(id);
    if (other && std::ranges::find_first_of(other->worktrees, host.direction.worktrees, {}, &Worktree::common_dir,
                                            &Worktree::common_dir) != other->worktrees.end()) {
      journal.require_settled(*other);
    }
  }
}

MergePlan merge_direction(const MergeHost& host, const MergeRequest& request) {
  std::vector<fs::path> repositories;
  std::ranges::transform(host.direction.worktrees, std::back_inserter(repositories), &Worktree::common_dir);
  const auto lock = host.merging.lock(std::move(repositories), RootLocks::Use::alone, request.stop, [&] {
    request.progress("waiting", "Waiting for another merge into the same repositories.");
  });
  require_repositories_settled(host);
  request.progress("trying",
                   fmt::format("Trying the merge in {}.", counted(host.direction.worktrees.size(), "worktree")));
  return Merger(host, request).run();
}

}  // namespace banyan
