#pragma once

#include "base/error.h"
#include "session/change_summary.h"
#include "session/git_controls.h"
#include "session/session.h"
#include "session/turn_log.h"

namespace banyan {

/// No checkpoint could be taken, so the turn did not start.
class CheckpointFailure : public Error {
 public:
  explicit CheckpointFailure(const std::exception& cause);
};

struct TurnStart {
  std::string kind;
  std::string title;
  std::int64_t follows = 0;  // the last turn of the same connection
  bool joins = false;        // become part of that turn, if nothing else has happened to the files since
};

/// A running turn, between its two checkpoints. With checkpoints disabled for the session it records nothing.
class Turn {
 public:
  /// Takes the first checkpoint, or throws `CheckpointFailure`. The session must outlive it.
  Turn(Session& session, const TurnStart& start);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() { finish(); }

  /// 0 if nothing is recorded.
  std::int64_t id() const { return id_; }

  /// What the user must know of what is not covered, unless the session has been told already.
  const std::vector<std::string>& notices() const { return notices_; }

  /// If files have changed, ends the stored turn and begins the next of its series at the same checkpoint.
  void split();

  /// Takes the last checkpoint, and returns what changed since the first. A failure becomes a notice, and leaves the
  /// turn to be closed as one that was cut off. A second call does nothing.
  ChangeSummary finish() noexcept;

 private:
  void begin(const TurnStart& start);
  std::vector<std::string> git_warnings() const;
  ChangeSummary try_to_end();
  ChangeSummary end();
  std::vector<std::string> unseen(std::vector<std::string> notices);

  Session& session_;
  TurnLog& log_;
  std::int64_t id_ = 0;
  bool finished_ = false;
  std::string first_;       // the checkpoint that it began with
  std::string superseded_;  // the last checkpoint of the turn that it joined
  std::vector<std::string> notices_;
  std::optional<GitControls> git_controls_;
};

/// Stores the end of a turn at a saved checkpoint, and returns its changes.
std::vector<FileChange> close_turn(SessionHost& host, TurnRecord& turn, const Checkpoint& after);

/// Gives the turns in this session's directories that a dead daemon left open their last checkpoint.
/// Returns a sentence for each that it could not give one.
std::vector<std::string> close_abandoned_turns(const Session& session);

/// A run outlives its daemon, so its last turn may have been closed while it was still at work. This opens that again.
void resume_cut_off_run(const Session& session, std::int64_t first_turn);

/// The start of a prompt or a command, on one line.
std::string turn_title(std::string_view text);

}  // namespace banyan
