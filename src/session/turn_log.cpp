#include "session/turn_log.h"

#include <algorithm>

#include "base/error.h"
#include "store/database.h"

namespace banyan {

bool TurnRecord::shares_files_with(const Scope& scope) const {
  return std::ranges::any_of(session.scope.roots, [&](const Root& own) {
    return own.writable && std::ranges::any_of(scope.roots, [&](const Root& other) {
             return other.writable && (is_within(own.path, other.path) || is_within(other.path, own.path));
           });
  });
}

void TurnLog::save(TurnRecord& turn) {
  database_.transaction([&] {
    const SessionRecord& session = turn.session;
    database_.execute("REPLACE INTO turns VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                      {turn.id > 0 ? SqlValue(turn.id) : SqlValue(nullptr), turn.series, turn.kind, turn.title,
                       session.id, session.workspace_id, session.sandboxed, turn.before, turn.after, turn.started_at,
                       turn.ended_at, turn.cut_off, turn.undone});
    turn.id = database_.query("SELECT last_insert_rowid()").at(0).integer(0);
    int position = 0;
    for (const Root& root : session.scope.roots) {
      const auto changed = turn.changed.find(root.path);
      database_.execute("REPLACE INTO turn_roots VALUES (?, ?, ?, ?, ?, ?, ?)",
                        {turn.id, position++, name_of(root.kind), root.name, root.path, root.writable,
                         changed != turn.changed.end() ? changed->second : 0});
    }
  });
  if (turn.series == 0) turn.series = turn.id;
}

void TurnLog::save_running(TurnRecord& turn) {
  const std::lock_guard lock(mutex_);
  save(turn);
  running_.insert(turn.id);
}

void TurnLog::release(std::int64_t id) {
  const std::lock_guard lock(mutex_);
  running_.erase(id);
}

void TurnLog::remove(std::int64_t id) { database_.execute("DELETE FROM turns WHERE id = ?", {id}); }

void TurnLog::remove_using(const std::vector<std::string>& checkpoints) {
  database_.transaction([&] {
    for (const std::string& id : checkpoints) {
      database_.execute("DELETE FROM turns WHERE checkpoint_before = ?1 OR checkpoint_after = ?1", {id});
    }
  });
}

void TurnLog::relocate(const fs::path& from, const fs::path& to) {
  database_.execute(
      "UPDATE turn_roots SET path = ?2 WHERE path = ?1 AND turn NOT IN (SELECT turn FROM turn_roots WHERE path = ?2)",
      {from, to});
}

std::vector<TurnRecord> TurnLog::select(const std::string& condition, const std::vector<SqlValue>& parameters) const {
  std::vector<TurnRecord> turns;
  for (const Row& row : database_.query(
           "SELECT id, series, t.kind, title, session, workspace, sandboxed, checkpoint_before, checkpoint_after, "
           "started_at, ended_at, cut_off, undone, r.kind, name, path, writable, changed "
           "FROM turns t JOIN turn_roots r ON turn = id WHERE " +
               condition + " ORDER BY ended_at DESC, id DESC, position",
           parameters)) {
    if (turns.empty() || turns.back().id != row.integer(0)) {
      turns.push_back({.id = row.integer(0),
                       .series = row.integer(1) > 0 ? row.integer(1) : row.integer(0),
                       .kind = row.text(2),
                       .title = row.text(3),
                       .session = {.id = row.text(4), .workspace_id = row.text(5), .sandboxed = row.integer(6) != 0},
                       .before = row.text(7),
                       .after = row.text(8),
                       .started_at = row.integer(9),
                       .ended_at = row.integer(10),
                       .cut_off = row.integer(11) != 0,
                       .undone = row.integer(12) != 0});
    }
    const fs::path path = row.text(15);
    turns.back().session.scope.roots.push_back(
        {root_kind_named(row.text(13)), row.text(14), path, path, row.integer(16) != 0});
    if (row.integer(17) > 0) turns.back().changed[path] = row.integer(17);
  }
  return turns;
}

std::optional<TurnRecord> TurnLog::find(std::int64_t id) const {
  auto turns = select("id = ?", {id});
  return turns.empty() ? std::nullopt : std::optional(std::move(turns.front()));
}

std::vector<TurnRecord> TurnLog::finished() const { return select("checkpoint_after != ''", {}); }

std::vector<TurnRecord> TurnLog::open(bool running) const {
  const std::lock_guard lock(mutex_);
  auto turns = select("checkpoint_after = ''", {});
  std::erase_if(turns, [&](const TurnRecord& turn) { return running_.contains(turn.id) != running; });
  return turns;
}

bool TurnLog::checkpoints_enabled(const std::string& session) const {
  const std::lock_guard lock(mutex_);
  return !disabled_.contains(session) &&
         database_.query("SELECT 1 FROM checkpoints_disabled WHERE session = ?", {session}).empty();
}

void TurnLog::enable_checkpoints(const std::string& session, bool enabled) {
  const std::lock_guard lock(mutex_);
  if (enabled) {
    database_.execute("DELETE FROM checkpoints_disabled WHERE session = ?", {session});
    disabled_.erase(session);
    return;
  }
  try {
    database_.execute("INSERT OR IGNORE INTO checkpoints_disabled VALUES (?)", {session});
  } catch (const Error&) {
    // A full disk is the usual reason to disable them. The next daemon tries checkpoints again, which is safe.
    disabled_.insert(session);
  }
}

void TurnLog::add_note(const std::string& session, const std::string& text) {
  database_.execute("INSERT INTO agent_notes (session, text) SELECT id, ? FROM sessions WHERE id = ?", {text, session});
}

std::vector<std::string> TurnLog::notes(const std::string& session) const {
  std::vector<std::string> texts;
  for (const Row& row : database_.query("SELECT text FROM agent_notes WHERE session = ? ORDER BY seq", {session})) {
    texts.push_back(row.text(0));
  }
  return texts;
}

void TurnLog::drop_notes(const std::string& session, std::size_t count) {
  if (count == 0) return;
  database_.execute(
      "DELETE FROM agent_notes WHERE seq IN (SELECT seq FROM agent_notes WHERE session = ? ORDER BY seq LIMIT ?)",
      {session, count});
}

}  // namespace banyan
