#include "governance/change_log.h"

#include <fmt/format.h>

#include "base/text.h"
#include "store/database.h"

namespace banyan {
namespace {

std::vector<LoggedChange> select_changes(Database& database, std::string_view lines, std::string_view condition,
                                         const std::vector<SqlValue>& values) {
  std::vector<LoggedChange> changes;
  for (const Row& row :
       database.query(fmt::format("SELECT id, kind, title, workspace, direction, direction_name, subjects, prompt_seq, "
                                  "started_at, ended_at, project, path, content, has_lines, {}, moved_from "
                                  "FROM lineage_turns JOIN lineage_files ON turn = id WHERE NOT undone AND {} "
                                  "ORDER BY ended_at DESC, id DESC, project, path",
                                  lines, condition),
                      values)) {
    const std::string subjects = row.text(6);
    const auto ids = split(subjects, ' ');
    changes.push_back(
        {LoggedTurn{row.integer(0), enum_named<TurnKind>(row.text(1)).value(), row.text(2), row.text(3), row.text(4),
                    row.text(5), std::vector<std::string>(ids.begin(), ids.end()), row.integer(7), row.integer(8),
                    row.integer(9)},
         {row.text(10), row.text(11), row.text(12), row.integer(13) != 0, unpack_marks(row.text(14)), row.text(15)}});
  }
  return changes;
}

}  // namespace

void ChangeLog::record(const LoggedTurn& turn, const std::vector<LoggedFile>& files) {
  database_.transaction([&] {
    database_.execute("DELETE FROM lineage_turns WHERE id = ?", {turn.id});
    if (files.empty()) return;
    database_.execute("INSERT INTO lineage_turns VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
                      {turn.id, word_of(turn.kind), turn.title, turn.workspace_id, turn.direction_id,
                       turn.direction_name, join(turn.subjects, " "), turn.prompt_seq, turn.started_at, turn.ended_at});
    for (const LoggedFile& file : files) {
      database_.execute("REPLACE INTO lineage_files VALUES (?, ?, ?, ?, ?, ?, ?)",
                        {turn.id, file.project_id, file.path, file.content, file.has_lines, pack_marks(file.written),
                         file.moved_from});
    }
  });
}

std::vector<LoggedChange> ChangeLog::of_file(const std::string& project_id, const std::string& path) const {
  return select_changes(database_, "written", "project = ? AND path = ?", {project_id, path});
}

std::vector<LoggedChange> ChangeLog::under(const std::string& subject) const {
  return select_changes(database_, "''", "instr(' ' || subjects || ' ', ?) > 0", {' ' + subject + ' '});
}

}  // namespace banyan
