#include "direction/merge/merge_ending.h"

#include <fmt/format.h>

#include <limits>

#include "direction/merge/landing.h"
#include "direction/merge/merge_watch.h"
#include "direction/merge/staging.h"
#include "direction/refs/left_locks.h"

namespace banyan {
namespace {

void forget_entry(const MergeHost& host, const MergeEntry& entry) {
  MergeJournal(host.database).forget(entry.direction_id);
  if (!entry.own.empty()) host.checkpoints.remove({entry.own});
  std::error_code stays;
  fs::remove_all(merge_directory(host.directories, entry.direction_id), stays);
}

/// Returns why it could not be finished; empty if it was.
std::string finish_landing(const MergeHost& host, const MergeEntry& entry) {
  std::shared_ptr<void> turn;
  try {
    const Landing landing(host, entry.steps);
    landing.rewind();
    // The turn that was cut off would take in all that the user has edited since.
    host.mainline.forget_cut_off_turn();
    turn = host.mainline.begin_turn(entry.kind);
    try {
      landing.finish();
    } catch (const Error&) {
      landing.rewind();
      throw;
    }
  } catch (const Error& failure) {
    return failure.what();
  }
  return {};
}

}  // namespace

void clear_locks_of_commands(const MergeHost& host, const MergeEntry& entry) {
  constexpr std::int64_t time_to_die_ns = 100'000'000;
  // An entry without a checkpoint is from before merges gave signs of life.
  const std::int64_t made_by =
      entry.before.empty() ? std::numeric_limits<std::int64_t>::max() : last_sign_of_life(host) + time_to_die_ns;
  for (const MergeStep& step : entry.steps) clear_left_worktree_locks(step.worktree.git_dir, made_by);
}

bool take_back(const MergeHost& host, MergeEntry& entry, Changes changes, const std::optional<Checkpoint>& staged) {
  MergeJournal journal(host.database);
  if (entry.phase == MergePhase::landing) journal.record(entry, MergePhase::reversing);
  if (entry.phase == MergePhase::reversing) Landing(host, entry.steps).reverse();
  if (entry.phase != MergePhase::staging) journal.record(entry, MergePhase::staging);
  const bool exact = restore_direction(host, entry, entry.steps, changes, staged);
  forget_entry(host, entry);
  return exact;
}

void close_merge(const MergeHost& host, MergeEntry& entry) {
  if (entry.phase != MergePhase::closing) MergeJournal(host.database).record(entry, MergePhase::closing);
  std::vector<MergeStep> without_result;
  host.direction.for_each_worktree([&](std::size_t at) {
    if (!entry.steps.at(at).result.empty()) advance_direction(host, entry.steps[at]);
  });
  for (const MergeStep& step : entry.steps) {
    if (step.result.empty() && step.changes_direction()) without_result.push_back(step);
  }
  restore_direction(host, entry, without_result, Changes::mixed);
  forget_entry(host, entry);
}

void recover_merge(const MergeHost& host, MergeEntry entry) {
  const std::string subject = fmt::format("the interrupted {} of {}", name_of(entry.kind), host.direction.name);
  std::string cause;
  if (entry.phase != MergePhase::landing) {
    release_left_locks(entry.steps);
  } else if (entry.kind == MergeKind::merge) {
    cause = finish_landing(host, entry);
  }
  if (cause.empty() && (entry.phase == MergePhase::landing || entry.phase == MergePhase::closing)) {
    close_merge(host, entry);
    if (entry.kind == MergeKind::merge) host.inside.forget_cut_off_turn();
    if (entry.kind == MergeKind::sync) host.inside.close_cut_off_turn();
    host.notice(fmt::format("Finished {}.", subject));
    return;
  }
  if (entry.phase == MergePhase::mediating || entry.phase == MergePhase::verifying || entry.before.empty()) {
    clear_locks_of_commands(host, entry);
  }
  const bool exact = take_back(host, entry, Changes::mixed);
  host.mainline.forget_cut_off_turn();
  host.inside.forget_cut_off_turn();
  if (!cause.empty()) cause = ", since it could not be finished: " + cause;
  host.notice(fmt::format("Took back {}{}.{}", subject, cause, exact ? " Its work is as it was." : ""));
}

void abandon_entry(const MergeHost& host, const MergeEntry& entry) {
  release_left_locks(entry.steps);
  forget_entry(host, entry);
}

}  // namespace banyan
