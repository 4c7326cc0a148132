#pragma once

#include "session/captured_scope.h"
#include "session/turn_log.h"

namespace banyan {

struct UndoRequest {
  bool own_turns = false;  // only the session's, not all in its roots
  std::int64_t turn = 0;   // this one, not the latest
  bool whole = false;      // with the earlier bursts of its run or connection
};

/// Another turn that ran in the same directory at the same time. Checkpoints cannot tell whose change was whose.
struct TurnOverlap {
  TurnRecord turn;
  std::vector<FileChange> files;  // those of the undone turn that the other one may have changed
};

/// The taking back of one turn. It works in that turn's own roots, so that it is never taken back in part unasked.
class Undo {
 public:
  /// Throws if there is nothing to undo, or the turn's session is in the middle of another.
  Undo(const Session& asking, const UndoRequest& request);

  const TurnRecord& turn() const { return turns_.front(); }
  std::size_t bursts() const { return turns_.size(); }
  /// Those of the same run or connection that this leaves in place.
  std::size_t earlier_bursts() const { return earlier_bursts_; }
  /// The checkpoint that it goes back to.
  const std::string& start() const { return turns_.back().before; }
  /// If retention has dropped the first bursts: the checkpoint from before them, or "" if that has gone too.
  std::optional<std::string> start_of_dropped_bursts() const;
  std::vector<TurnOverlap> overlaps() const;
  const Session& session() const { return owner_; }

  RestorePlan plan(const PathSelection& selection) const;
  RestoreReport apply(const RestorePlan& plan);

 private:
  std::vector<TurnRecord> choose_turns(const Session& asking, const UndoRequest& request);
  SessionRecord standing_part_of(SessionRecord record);
  void require_idle() const;
  /// The turns, the latest first, with those that adjoin as one.
  std::vector<Transition> stretches() const;
  void note_what_is_ignored(RestorePlan& plan, const PathSelection& selection) const;
  void tell_agents(const RestoreReport& report, const std::vector<TurnOverlap>& overlapping);

  SessionHost& host_;
  std::size_t earlier_bursts_ = 0;
  std::vector<TurnRecord> turns_;  // the latest first
  std::vector<CapturedRoot> vanished_;
  Session owner_;  // with the roots that still stand
};

/// Carries out a plan for `target` as a turn of its own, so that `banyan undo` takes it back.
RestoreReport restore_checkpoint(const Session& session, const Checkpoint& target, const RestorePlan& plan);

/// As in `turn 3 (chat "Rename it", session s-1, 5 minutes ago)`.
std::string describe(const TurnRecord& turn);

}  // namespace banyan
