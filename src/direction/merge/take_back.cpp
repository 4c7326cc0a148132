#include "direction/merge/take_back.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <set>

#include "direction/branches.h"
#include "direction/merge/checkout.h"
#include "direction/merge/index_hold.h"
#include "direction/merge/merge_watch.h"
#include "direction/refs/left_locks.h"
#include "direction/refs/ref_exchange.h"
#include "os/handles.h"
#include "store/database.h"

namespace banyan {
namespace {

fs::path saved_index(const MergeHost& host, const Worktree& worktree) {
  return merge_directory(host.directories, host.direction.id) / (worktree.name + ".index");
}

/// For what is missing, the folder tells.
bool was_changed_by(fs::path path, std::int64_t time_ns) {
  for (; path.has_relative_path(); path = path.parent_path()) {
    if (const auto status = try_status(try_open_canonical(path.parent_path()), path.filename())) {
      return status->changed_ns <= time_ns;
    }
  }
  return false;
}

std::vector<std::string> labels_of_changes(const std::vector<FileChange>& changes) {
  std::vector<std::string> labels;
  labels.reserve(changes.size());
  for (const FileChange& change : changes) labels.push_back(change.label());
  return labels;
}

std::string restore_command(const MergeHost& host, const std::string& checkpoint) {
  return fmt::format("`banyan -d {} checkpoint restore {}`", host.direction.name, checkpoint);
}

void warn_of_skipped(const MergeHost& host, const SkippedPath& path) {
  host.notice(fmt::format("warning: {} was not put back: {}.", path.label, path.cause));
}

/// Returns the checkpoint of what it replaced.
std::string write_files(const MergeHost& host, const MergeEntry& entry, const RestorePlan& plan) {
  if (plan.empty()) return {};
  const RestoreReport report = host.checkpoints.apply(plan, host.origin(Occasion::during, entry.kind));
  for (const SkippedPath& path : report.skipped) warn_of_skipped(host, path);
  return report.previous.id;
}

/// Of the files that changed from `from` to `to`; one that has changed again in the same place stays.
RestorePlan plan_going_back(const MergeHost& host, const Checkpoint& from, const Checkpoint& to,
                            PathSelection selection) {
  const std::vector<Transition> stretch{Transition{from, to}};
  RestorePlan plan = host.checkpoints.plan_revert(*host.files, stretch, selection);
  if (plan.conflicts.empty()) return plan;
  for (const FileChange& conflict : plan.conflicts) selection.except.push_back(conflict.absolute());
  return host.checkpoints.plan_revert(*host.files, stretch, selection);
}

/// What was written beside the merge may have been typed in an editor, so the user is told where it is.
void discard_changes(const MergeHost& host, const MergeEntry& entry, const Checkpoint& target,
                     const std::optional<Checkpoint>& merged, const PathSelection& selection,
                     const std::vector<fs::path>& unmentioned = {}) {
  const RestorePlan plan = plan_going_back(host, target, host.capture(), selection);
  std::vector<FileChange> written = host.checkpoints.diff(merged.value_or(plan.present), plan.present, selection);
  for (const SkippedPath& path : plan.skipped) warn_of_skipped(host, path);
  std::erase_if(written, [&](const FileChange& change) {
    return std::ranges::count(plan.skipped, change.label(), &SkippedPath::label) > 0 ||
           std::ranges::count(unmentioned, change.absolute()) > 0;
  });
  const std::string replaced = write_files(host, entry, plan);
  if (written.empty() || replaced.empty()) return;
  host.notice(fmt::format("Put back what was written during the {}: {}. To have a file again, add its path to {}.",
                          name_of(entry.kind), some_paths(labels_of_changes(written)),
                          restore_command(host, replaced)));
}

class DirectionRestore {
 public:
  DirectionRestore(const MergeHost& host, const MergeEntry& entry, const std::vector<MergeStep>& steps, Changes changes)
      : host_(host), entry_(entry), steps_(steps), changes_(changes) {
    if (!entry.before.empty()) before_ = host.checkpoints.get(entry.before);
    for (const MergeStep& step : steps) selection_.only.push_back(step.worktree.path);
    for (const Worktree& other : host.direction.worktrees) {
      const auto lies_in = [&](const fs::path& path) { return is_within(other.path, path); };
      if (std::ranges::count(selection_.only, other.path) == 0 && std::ranges::any_of(selection_.only, lies_in)) {
        selection_.except.push_back(other.path);
      }
    }
    // In the repository itself, other refs and the stash may be the mainline's.
    selection_.git = changes == Changes::the_merges && host.has_private_refs;
    too_large_now_ = find_too_large();
  }

  /// Returns the files that stay, since they have changed since.
  std::vector<std::string> run(const std::optional<Checkpoint>& staged) && {
    // All locks first, so that a git of the user's stops this before anything has changed.
    std::list<IndexHold> indexes;
    for (const MergeStep& step : steps_) indexes.emplace_back(step.worktree.git_dir);
    auto index = indexes.begin();
    for (const MergeStep& step : steps_) restore_git_state(step, *index++);
    if (!before_) return std::move(foreign_);
    if (changes_ == Changes::the_merges) {
      discard_changes(host_, entry_, *before_, staged, selection_);
      return {};
    }
    const Checkpoint mark = entry_.own.empty() ? *before_ : host_.checkpoints.get(entry_.own);
    restore_to_last_mark(mark);
    write_files(host_, entry_, plan_going_back(host_, *before_, mark, selection_));
    return labels_of_changes(host_.checkpoints.diff(*before_, host_.capture(), selection_));
  }

 private:
  void restore_git_state(const MergeStep& step, const IndexHold& index) {
    const Worktree& worktree = step.worktree;
    const Git inside = host_.inside.git(worktree.path);
    restore_head(host_, step);
    std::vector<TreeChange> changes = tree_changes(inside, step.merged_tree, step.work_tree);
    std::erase_if(changes, [&](const TreeChange& change) { return !needs_git(worktree, change); });
    const bool has_copy = entry_exists(saved_index(host_, worktree));
    if (!changes.empty() || !has_copy) {
      index.change(inside, [&](const Git& git) {
        const auto left =
            Checkout(host_, host_.inside, git, worktree.path, worktree.git_dir).force(changes, ForeignFiles::leave);
        for (const TreeChange& change : changes) checked_out_.insert(worktree.path / change.path);
        for (const std::string& path : left) {
          checked_out_.erase(worktree.path / path);
          foreign_.push_back(worktree.name + ':' + path);
        }
        if (!has_copy) git.run({"read-tree", "--reset", step.index_tree});
      });
    }
    if (has_copy) index.replace_with(saved_index(host_, worktree));
  }

  /// Only git can move a submodule, knows a file that is too large for a checkpoint, and recognises the files of a
  /// checkout that was cut off before any mark.
  bool needs_git(const Worktree& worktree, const TreeChange& change) const {
    return !before_ || (changes_ == Changes::mixed && entry_.own.empty()) || change.before.is_submodule() ||
           change.after.is_submodule() ||
           !host_.checkpoints.version_in(*before_, worktree.path / change.path).is_covered() ||
           std::ranges::count(too_large_now_, worktree.path / change.path) > 0;
  }

  void restore_to_last_mark(const Checkpoint& mark) const {
    const std::int64_t alive = last_sign_of_life(host_);
    PathSelection selection = selection_;
    const Checkpoint present = host_.capture();
    for (const FileChange& change : host_.checkpoints.diff(mark, present, selection_)) {
      const bool only_a_mode = change.before.is_directory() && change.after.is_directory();
      const bool own =
          (entry_.own.empty() && checked_out_.contains(change.absolute())) || was_changed_by(change.absolute(), alive);
      if (!own && !only_a_mode) selection.except.push_back(change.absolute());
    }
    write_files(host_, entry_, plan_going_back(host_, mark, present, selection));
  }

  std::vector<fs::path> find_too_large() const {
    std::vector<fs::path> paths;
    if (!before_) return paths;
    for (const FileChange& change : host_.checkpoints.diff(*before_, host_.capture(), selection_)) {
      if (!change.after.is_covered()) paths.push_back(change.absolute());
    }
    return paths;
  }

  const MergeHost& host_;
  const MergeEntry& entry_;
  const std::vector<MergeStep>& steps_;
  Changes changes_;
  std::optional<Checkpoint> before_;  // none in the journal of an earlier release
  PathSelection selection_;
  std::vector<fs::path> too_large_now_;
  std::set<fs::path> checked_out_;    // by git, which found one of the merge's own versions there
  std::vector<std::string> foreign_;  // where it found another
};

}  // namespace

void save_direction(const MergeHost& host, MergeEntry& entry) {
  fs::remove_all(merge_directory(host.directories, host.direction.id));
  private_directory(merge_directory(host.directories, host.direction.id));
  host.direction.for_each_worktree([&](std::size_t at) {
    MergeStep& step = entry.steps[at];
    if (const Fd index = try_open_beneath(open_canonical(step.worktree.git_dir), "index", OpenAs::input)) {
      const Fd copy = open_file(saved_index(host, step.worktree), O_WRONLY | O_CREAT);
      copy_index(index, copy);
      if (!try_sync(copy)) throw system_error("copy the index of " + step.worktree.name);
    }
    if (step.index_tree.empty())
      step.index_tree = ScratchIndex(host.inside.git(step.worktree.path), step.worktree.git_dir).write_tree();
  });
  const Checkpoint files = host.capture();
  host.database.transaction([&] {
    entry.before = host.save(files, Occasion::before, entry.kind).id;
    MergeJournal(host.database).record(entry, MergePhase::staging);
  });
}

bool user_has_moved(const MergeHost& host, const MergeStep& step, Changes changes) {
  const Worktree& worktree = step.worktree;
  // Inside first, which carries out what was committed there.
  const bool on_branch = current_branch(host.inside.git(worktree.path)) == worktree.branch;
  const Git outside = host.mainline.git(worktree.mainline);
  const std::string tip = branch_tip(outside, worktree.branch);
  const bool branch_moved = tip != step.head;
  if (on_branch && !branch_moved) return false;
  if (branch_moved && host.has_private_refs) return !was_moved_inside(host.direction, worktree, host.directories, tip);
  return changes == Changes::mixed && !was_changed_by(worktree.git_dir / "logs/HEAD", last_sign_of_life(host));
}

void restore_head(const MergeHost& host, const MergeStep& step) {
  const Worktree& worktree = step.worktree;
  for (const char* name : {"MERGE_HEAD", "MERGE_MSG", "MERGE_MODE", "MERGE_RR", "AUTO_MERGE", "CHERRY_PICK_HEAD",
                           "REVERT_HEAD", "rebase-merge", "rebase-apply", "sequencer"}) {
    fs::remove_all(worktree.git_dir / name);
  }
  const Git git = host.inside.git(worktree.path);
  const std::string branch = branch_ref(worktree);
  if (current_branch(git) != worktree.branch)
    git.run({"symbolic-ref", "-m", "banyan: back to the branch", "HEAD", branch});
  if (git.head_commit() == step.head) return;
  const RefUpdate update(host.directories, worktree.common_dir, {branch});
  git.run({"update-ref", "-m", "banyan: back to before the merge", branch, step.head});
}

void discard_writes(const MergeHost& host, MergeEntry& entry, const Checkpoint& earlier,
                    const std::vector<fs::path>& committed) {
  mark_as_own(host, entry, earlier);
  discard_changes(host, entry, earlier, earlier, {.git = false}, committed);
}

bool restore_direction(const MergeHost& host, const MergeEntry& entry, std::vector<MergeStep> steps, Changes changes,
                       const std::optional<Checkpoint>& staged) {
  const std::string way_back = entry.before.empty()
                                   ? ""
                                   : fmt::format(" {} brings back the files from before the {}.",
                                                 restore_command(host, entry.before), name_of(entry.kind));
  const auto moved = std::erase_if(steps, [&](const MergeStep& step) {
    if (!user_has_moved(host, step, changes)) return false;
    host.notice(fmt::format("HEAD of {} in {} was moved meanwhile, so that worktree is left as it is.{}",
                            step.worktree.name, host.direction.name, way_back));
    return true;
  });
  const auto edited =
      steps.empty() ? std::vector<std::string>() : DirectionRestore(host, entry, steps, changes).run(staged);
  if (!edited.empty()) {
    host.notice(fmt::format("These were edited since, and stay, perhaps with lines of the {}: {}.{}",
                            name_of(entry.kind), some_paths(edited), way_back));
  }
  return moved == 0 && edited.empty();
}

}  // namespace banyan
