#pragma once

#include <string>
#include <vector>

#include "base/time.h"
#include "checkpoint/reason.h"
#include "governance/written_lines.h"

namespace banyan {

class Database;

/// What lineage keeps of a turn, after its checkpoints and its session have gone.
struct LoggedTurn {
  std::int64_t id = 0;
  TurnKind kind{};
  std::string title;
  std::string workspace_id;
  std::string direction_id;
  std::string direction_name;
  std::vector<std::string> subjects;  // whose links apply: its session, those that it comes from, its direction
  std::int64_t prompt_seq = 0;        // in its session's transcript; 0 if it had no prompt
  Timestamp started_at = 0;
  Timestamp ended_at = 0;

  const std::string& session() const { return subjects.at(0); }
};

struct LoggedFile {
  std::string project_id;
  std::string path;
  std::string content;  // the git blob id of what the turn left; empty if it deleted the file
  bool has_lines = false;
  std::vector<MarkedLine> written;
  std::string moved_from;  // its path before the turn, if that differs
};

struct LoggedChange {
  LoggedTurn turn;
  LoggedFile file;
};

/// Which turn changed which file. Turns that are undone are left out of every answer.
class ChangeLog {
 public:
  explicit ChangeLog(Database& database) : database_(database) {}

  /// Replaces what was recorded of the turn before.
  void record(const LoggedTurn& turn, const std::vector<LoggedFile>& files);

  /// The latest first.
  std::vector<LoggedChange> of_file(const std::string& project_id, const std::string& path) const;
  /// Of a session or a direction and all that come from it, without their lines. The latest first.
  std::vector<LoggedChange> under(const std::string& subject) const;
  /// Whether it has any, even undone ones.
  bool mentions(const std::string& subject) const;

 private:
  Database& database_;
};

}  // namespace banyan
