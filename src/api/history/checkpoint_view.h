#pragma once

#include "api/request.h"
#include "checkpoint/checkpoints.h"
#include "turn/change_summary.h"

namespace banyan {

struct TurnRecord;

BOOST_DESCRIBE_STRUCT(CapturedRoot, (), (name, path));
BOOST_DESCRIBE_STRUCT(SkippedPath, (), (label, cause));

struct ShownCheckpoint {
  std::string id;
  IsoTime created_at;
  std::string session;
  std::string reason;
  std::string label;
  std::vector<CapturedRoot> roots;
  Strings notices;
};
BOOST_DESCRIBE_STRUCT(ShownCheckpoint, (), (id, created_at, session, reason, label, roots, notices));
ShownCheckpoint json_view(const Checkpoint& checkpoint);

struct ShownTurn {
  std::int64_t id = 0;
  std::int64_t series = 0;
  TurnKind kind{};
  std::string title;
  std::string before;
  std::string session;
  bool cut_off = false;
  IsoTime started_at;
  bool undone = false;
  Keyed<std::int64_t> changed;  // how many files, by the name of the root
  Strings remainder;
  std::optional<std::int64_t> undone_by;
  bool unsure = false;
  Strings changed_git;
  std::optional<std::string> after;  // none while it runs
  std::optional<IsoTime> ended_at;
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
