#pragma once

#include "base/error.h"
#include "session/session.h"
#include "turn/change_summary.h"
#include "turn/guard/guard.h"
#include "turn/turn_log.h"

namespace banyan {

class CapturedScope;

/// No checkpoint could be taken, so the turn did not start.
class CheckpointFailure : public Error {
 public:
  explicit CheckpointFailure(const std::exception& cause);
};

struct TurnStart {
  TurnKind kind{};
  std::string title;
  std::int64_t follows = 0;  // the last turn of the same connection
  bool joins = false;        // become part of that turn, if nothing else has happened to the files since
};

/// A running turn, between its two checkpoints. With checkpoints disabled for the session it records nothing.
///
/// One of Banyan's own operations is a turn of its kind around the part that writes, and no wider: for so long, nothing
/// that changes in its roots belongs to another turn. If it changes nothing, it leaves no record.
class Turn {
 public:
  /// Takes the first checkpoint, or throws `CheckpointFailure`.
  Turn(const SessionScope& session, const TurnStart& start);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() { finish(); }

  /// 0 if nothing is recorded.
  std::int64_t id() const { return id_; }
  /// The checkpoint that it began with.
  const std::string& first_checkpoint() const { return first_; }

  /// What the user must know of what is not covered, unless the session has been told already.
  const std::vector<std::string>& notices() const { return notices_; }

  /// If it has changed something, ends the stored turn and begins the next of its series at the same checkpoint. Both
  /// are then unsure.
  void split();
  /// Makes this saved checkpoint the one that it began with.
  void begin_at(const std::string& checkpoint);

  /// Its changes may be the user's own typing, so a plain undo will not pick it.
  void mark_unsure();

  /// Takes the last checkpoint, and returns what it changed since the first. A failure becomes a notice, and leaves the
  /// turn to be closed as one that was cut off. A second call does nothing.
  ChangeSummary finish() noexcept;

 private:
  TurnRecord begin(const TurnStart& start);
  ChangeSummary try_to_end();
  ChangeSummary end();
  ChangeSummary summary_of(const TurnRecord& turn, const CapturedScope& files) const;
  std::vector<std::string> unseen(std::vector<std::string> notices);

  const SessionScope session_;
  TurnLog& log_;
  const bool is_operation_;
  std::shared_ptr<OpenTurn> open_;
  std::int64_t id_ = 0;
  bool finished_ = false;
  bool was_split_ = false;
  bool is_unsure_ = false;
  std::string first_;
  std::string superseded_;  // the last checkpoint of the turn that it joined
  std::vector<std::string> notices_;
  std::optional<Guard> guard_;
};

/// What finished turns of one series, the latest first, changed together, without those that are undone.
ChangeSummary summarize_turns(const SessionScope& session, const CapturedScope& files, std::vector<TurnRecord> bursts);

/// Gives the turns in this session's directories that a dead daemon left open their last checkpoint.
/// Returns a sentence for each that it could not give one.
std::vector<std::string> close_abandoned_turns(const SessionScope& session);

/// A run outlives its daemon, so its last turn may have been closed while it was still at work. This opens that again.
void resume_cut_off_run(const SessionScope& session, std::int64_t first_turn);

/// The start of a prompt or a command, on one line.
std::string turn_title(std::string_view text);

}  // namespace banyan
