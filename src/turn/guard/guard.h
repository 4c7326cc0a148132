#pragma once

#include <memory>

#include "session/session_scope.h"
#include "turn/turn_log.h"

namespace banyan {

struct Baseline;
class BaselineFile;

/// Sets aside, as a turn ends, what it changed of the files that programs outside the sandbox run unasked.
///
/// Mounting those read-only lost: a file that is missing would need a placeholder, and git could not switch branches.
/// The guard keeps a baseline of its own, since a turn may have no checkpoints.
class Guard {
 public:
  Guard(SessionScope session, TurnKind kind);
  ~Guard();

  /// `present` is captured anew if files were written. A failure becomes a notice.
  void review(const TurnRecord& turn, Checkpoint& present) noexcept;
  void review_without_checkpoints(bool is_unsure) noexcept;
  /// For the next burst of a run.
  void begin_anew();

  bool has_reviewed() const { return has_reviewed_; }
  std::vector<std::string> take_notices() { return std::exchange(notices_, {}); }

 private:
  void review(const TurnRecord* turn, Checkpoint* present, bool is_unsure) noexcept;

  const SessionScope session_;
  bool leaves_note_;
  bool has_reviewed_ = false;
  std::unique_ptr<Baseline> baseline_;
  std::unique_ptr<BaselineFile> file_;
  std::vector<std::string> notices_;
};

/// Does the guard's work for the turns of a dead daemon. Returns what the user must be told.
std::vector<std::string> guard_abandoned_turns(SessionHost& host, const Caller& caller);

/// The same as a run ends that began under a dead daemon.
std::vector<std::string> guard_outlived_run(const SessionScope& session);

}  // namespace banyan
