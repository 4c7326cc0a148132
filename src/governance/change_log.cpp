#include "governance/change_log.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/text.h"
#include "store/database.h"

namespace banyan {
namespace {

Columns logged_turn_columns(LoggedTurn& turn) {
  return {{"id", turn.id},
          {"kind", turn.kind},
          {"title", turn.title},
          {"workspace", turn.workspace_id},
          {"direction", turn.direction_id},
          {"direction_name", turn.direction_name},
          {"subjects", turn.subjects, ' '},
          {"prompt_seq", turn.prompt_seq},
          {"started_at", turn.started_at},
          {"ended_at", turn.ended_at}};
}

Columns logged_file_columns(LoggedFile& file) {
  return {{"project", file.project_id},
          {"path", file.path},
          {"content", file.content},
          {"has_lines", file.has_lines},
          {"moved_from", file.moved_from}};
}

Column written_column(LoggedFile& file) { return {"written", file.written, pack_marks, unpack_marks}; }

template <bool with_lines>
Columns logged_change_columns(LoggedChange& change) {
  Columns columns = logged_turn_columns(change.turn);
  std::ranges::move(logged_file_columns(change.file), std::back_inserter(columns));
  if (with_lines) columns.push_back(written_column(change.file));
  return columns;
}

std::string changes_where(const std::string& condition) {
  return "lineage_turns JOIN lineage_files ON turn = id WHERE NOT undone AND " + condition +
         " ORDER BY ended_at DESC, id DESC, project, path";
}

}  // namespace

void ChangeLog::record(const LoggedTurn& turn, const std::vector<LoggedFile>& files) {
  database_.transaction([&] {
    database_.execute("DELETE FROM lineage_turns WHERE id = ?", {turn.id});
    if (files.empty()) return;
    database_.write("INSERT INTO lineage_turns", logged_turn_columns, turn, {{"undone", false}});
    for (const std::string& subject : turn.subjects)
      database_.execute("INSERT OR IGNORE INTO lineage_subjects (turn, subject) VALUES (?, ?)", {turn.id, subject});
    for (LoggedFile file : files) {
      database_.write("REPLACE INTO lineage_files", logged_file_columns, file,
                      {{"turn", turn.id}, written_column(file)});
    }
  });
}

std::vector<LoggedChange> ChangeLog::of_file(const std::string& project_id, const std::string& path) const {
  return database_.select(logged_change_columns<true>, changes_where("project = ? AND path = ?"), {project_id, path});
}

std::vector<LoggedChange> ChangeLog::under(const std::string& subject) const {
  return database_.select(logged_change_columns<false>,
                          changes_where("id IN (SELECT turn FROM lineage_subjects WHERE subject = ?)"), {subject});
}

bool ChangeLog::mentions(const std::string& subject) const {
  return database_.value<bool>("SELECT 1 FROM lineage_subjects WHERE subject = ? LIMIT 1", {subject});
}

}  // namespace banyan
