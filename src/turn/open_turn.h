#pragma once

#include "session/session.h"
#include "turn/turn_log.h"

namespace banyan {

/// Which of an agent's tools are running. Safe for several threads.
class RunningTools {
 public:
  /// Repeating either call for one id changes nothing.
  void started(const std::string& id);
  void stopped(const std::string& id);

  /// Nothing while one runs. Two equal values mean that none ran in between.
  std::optional<std::uint64_t> rest() const;

 private:
  mutable std::mutex mutex_;
  std::set<std::string> running_;
  std::uint64_t starts_ = 0;
};

/// The record of a running turn, into which other threads cut gaps.
///
/// The kernel does not tell an ordinary user who wrote a file, so changes are told apart by when they were made. A turn
/// pauses while one of Banyan's operations works in its roots. A run also pauses for a prompt or a tool call that
/// begins after it, since such a run is mostly a server or a shell that waits. Other turns that run at once share what
/// changes meanwhile.
class OpenTurn {
 public:
  /// Pauses the turns that give way to it, then calls `start` to take the first checkpoint and store the record.
  static std::shared_ptr<OpenTurn> begin(const SessionScope& session, TurnKind kind,
                                         const std::function<TurnRecord()>& start);
  OpenTurn(const SessionScope& session, TurnKind kind);

  RunningTools& tools() { return tools_; }
  /// Whether it is a prompt or a run of this session, within which that session's tools are called.
  bool spans_tools_of(const SessionScope& session) const;

  /// Makes a gap between two captures, unless the turn was paused at any time since the first.
  void disown(const Checkpoint& from, const Checkpoint& to);
  void mark_unsure();

  /// Captures the files, brings the gaps up to then, and lets `work` close or replace the record.
  void update(const std::function<void(TurnRecord& turn, Checkpoint present)>& work);
  void end() noexcept;

 private:
  bool gives_way_to(const OpenTurn& later) const;
  void pause_for_turn(const OpenTurn& other) noexcept;
  void resume_after(const OpenTurn& other) noexcept;
  void note_pause_by(const OpenTurn& other);
  void record_pause_until(const Checkpoint& present);
  void add_gap(const Checkpoint& from, const Checkpoint& to);
  bool is_open() const { return turn_.id != 0 && turn_.after.empty(); }

  const SessionScope session_;
  SessionHost& host_;
  const TurnKind kind_;
  RunningTools tools_;

  std::mutex mutex_;
  TurnRecord turn_;
  std::set<const OpenTurn*> paused_for_;
  std::optional<Checkpoint> paused_at_;
  std::set<fs::path> paused_roots_;
  bool paused_by_session_ = false;
  Timestamp resumed_at_ = 0;
};

/// The prompt or the run that the session is in the middle of; null if there is none, or it records nothing.
std::shared_ptr<OpenTurn> turn_around_tools(const SessionScope& session);

}  // namespace banyan
