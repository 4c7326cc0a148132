#pragma once

#include "turn/captured_scope.h"
#include "turn/turn_log.h"

namespace banyan {

/// Another turn that ran in the same directory at the same time. Checkpoints cannot tell whose change was whose.
struct TurnOverlap {
  TurnRecord turn;
  std::vector<FileChange> files;  // those of the undone turn that the other one may have changed
};

/// A restore or an undo that was carried out.
struct PutBack {
  RestoreReport report;
  std::int64_t turn = 0;  // the one that it was recorded as; 0 if it changed nothing
  std::vector<std::string> notices;
};

/// The taking back of one turn, or of what an earlier undo left of it. It works in that turn's own roots, so that it is
/// never taken back in part unasked.
class Undo {
 public:
  /// `bursts` are of one series, the latest first.
  Undo(const SessionScope& asking, std::vector<TurnRecord> bursts);

  const TurnRecord& turn() const { return turns_.front(); }
  const std::vector<TurnRecord>& bursts() const { return turns_; }
  /// The checkpoint that it goes back to.
  const std::string& start() const { return turns_.back().before; }
  /// If retention has dropped the first bursts: the checkpoint from before them, or "" if that has gone too.
  std::optional<std::string> start_of_dropped_bursts() const;
  std::vector<TurnOverlap> overlaps() const;
  const SessionScope& session() const { return owner_; }

  /// Throws if the turn's session is in the middle of another.
  void require_idle() const;
  /// Of the selection, only what it leaves out counts.
  RestorePlan plan(PathSelection selection) const;
  /// What the plan skips and what it was made to leave out stay open for a later undo.
  PutBack apply(const RestorePlan& plan, const PathSelection& selection);

 private:
  SessionRecord standing_part_of(SessionRecord record);
  /// What earlier undos have left; none means everything.
  std::vector<fs::path> open_paths() const;
  void note_what_is_ignored(RestorePlan& plan, const PathSelection& selection) const;
  std::vector<UndoEffect> effects_of_leaving(const std::vector<fs::path>& left) const;
  void tell_agents(const RestoreReport& report, const std::vector<TurnOverlap>& overlapping);

  SessionHost& host_;
  std::vector<TurnRecord> turns_;
  std::vector<Transition> stretches_;
  std::vector<CapturedRoot> vanished_;
  SessionScope owner_;  // with the roots that still stand
};

/// Carries out a plan for `target` as a turn of its own, so that `banyan undo` takes it back.
PutBack restore_checkpoint(const SessionScope& session, const Checkpoint& target, const RestorePlan& plan);

/// Throws if the session is in the middle of a turn. A long run that rests between bursts is not.
void require_no_turn_in(const std::string& session, const SessionScope& asking);

/// As in `turn 3 (chat "Rename it", session s-1, 5 minutes ago)`.
std::string describe(const TurnRecord& turn);

}  // namespace banyan
