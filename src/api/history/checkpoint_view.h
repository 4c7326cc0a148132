#pragma once

#include "api/request.h"
#include "checkpoint/checkpoints.h"
#include "turn/change_summary.h"
#include "turn/turn_log.h"

namespace banyan {

BOOST_DESCRIBE_STRUCT(CapturedRoot, (), (name, path));
BOOST_DESCRIBE_STRUCT(SkippedPath, (), (label, cause));

struct ShownCheckpoint : Checkpoint {
  IsoTime created_at() const { return {Checkpoint::created_at}; }
  const std::string& session() const { return origin.session; }
  std::string reason() const { return origin.reason.words(); }
  const std::string& label() const { return origin.label; }
};
BOOST_DESCRIBE_STRUCT(ShownCheckpoint, (), (id, created_at, session, reason, label, roots, notices));
inline ShownCheckpoint json_view(const Checkpoint& checkpoint) { return {checkpoint}; }

struct ShownTurn : TurnRecord {
  Keyed<std::int64_t> changed;  // how many files, by the name of the root
  Strings changed_git;

  const std::string& session() const { return TurnRecord::session.id; }
  IsoTime started_at() const { return {TurnRecord::started_at}; }
  bool undone() const { return undo.undone; }
  const Strings& remainder() const { return undo.remainder; }
  std::optional<std::int64_t> undone_by() const { return unless_empty(TurnRecord::undone_by); }
  /// None while it runs.
  std::optional<std::string> after() const { return unless_empty(TurnRecord::after); }
  std::optional<IsoTime> ended_at() const {
    return after() ? std::optional(IsoTime{TurnRecord::ended_at}) : std::nullopt;
  }
};
BOOST_DESCRIBE_STRUCT(ShownTurn, (),
                      (id, series, kind, title, before, session, cut_off, started_at, undone, changed, remainder,
                       undone_by, unsure, changed_git, after, ended_at));
ShownTurn json_view(const TurnRecord& turn);

/// The canonical paths that a person typed. They need not exist, and a final link is the thing itself.
std::vector<fs::path> selected_paths(const SessionScope& session, const std::vector<std::string>& typed);

/// Throws for a path that neither side holds, since "no file differs" would hide a typing mistake or an ignored file.
void require_known_paths(const Checkpoints& checkpoints, const std::vector<fs::path>& paths, const Checkpoint& one,
                         const Checkpoint& other);

/// Lets checkpoints and turns follow a project whose directory has moved.
void relocate_history(Request& request, const fs::path& from, const fs::path& to);

/// History stays readable when a session has gone stale.
std::shared_ptr<Session> history_session(Request& request);

/// Passes on what became of restores that a crash interrupted.
void report_recoveries(Request& request, const SessionScope& session);

}  // namespace banyan
