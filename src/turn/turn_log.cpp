#include "turn/turn_log.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "store/database.h"

namespace banyan {
namespace {

std::string pack_labels(const std::vector<std::string>& labels) { return join(labels, {"\0", 1}); }

UndoState undo_state_in(const Row& row, std::size_t first_column) {
  const std::string packed = row.text(first_column + 1);
  const auto labels = split(packed, '\0');
  return {row.integer(first_column) != 0, {labels.begin(), labels.end()}};
}

std::optional<TurnRecord> first_turn_of(std::vector<TurnRecord> turns) {
  return turns.empty() ? std::nullopt : std::optional(std::move(turns.front()));
}

}  // namespace

void TurnLog::save(TurnRecord& turn) {
  database_.transaction([&] {
    const SessionRecord& session = turn.session;
    database_.execute(
        "REPLACE INTO turns VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        {turn.id > 0 ? SqlValue(turn.id) : SqlValue(nullptr), turn.series, word_of(turn.kind), turn.title, session.id,
         session.workspace_id, session.sandboxed, turn.before, turn.after, turn.started_at, turn.ended_at, turn.cut_off,
         turn.undo.undone, pack_labels(turn.undo.remainder), turn.direction, turn.unsure});
    turn.id = database_.query("SELECT last_insert_rowid()").at(0).integer(0);
    int position = 0;
    for (const Root& root : session.scope.roots) {
      const auto changed = turn.changed.find(root.path);
      database_.execute("REPLACE INTO turn_roots VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                        {turn.id, position++, name_of(root.kind), root.name, root.path, root.writable,
                         changed != turn.changed.end() ? changed->second : 0, turn.changed_git.contains(root.path)});
    }
    position = 0;
    for (const TurnGap& gap : turn.gaps) {
      database_.execute("REPLACE INTO turn_gaps VALUES (?, ?, ?, ?)", {turn.id, position++, gap.from, gap.to});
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

std::vector<std::string> TurnLog::remove_using(const std::vector<std::string>& checkpoints) {
  std::vector<std::string> of_gaps;
  database_.transaction([&] {
    for (const std::string& id : checkpoints) {
      for (const Row& row :
           database_.query("SELECT id FROM turns WHERE checkpoint_before = ?1 OR checkpoint_after = ?1 UNION "
                           "SELECT turn FROM turn_gaps WHERE checkpoint_from = ?1 OR checkpoint_to = ?1",
                           {id})) {
        const TurnRecord turn = find(row.integer(0)).value();
        for (const TurnGap& gap : turn.gaps) {
          if (gap.from != turn.before) of_gaps.push_back(gap.from);
          of_gaps.push_back(gap.to);
        }
        remove(turn.id);
      }
    }
  });
  return of_gaps;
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
           "started_at, ended_at, cut_off, undone, remainder, direction, unsure, "
           "(SELECT d.name FROM directions d WHERE d.id = direction), r.kind, name, path, writable, changed, "
           "changed_git, (SELECT max(undo) FROM undo_effects e WHERE e.turn = id AND NOT undone_before AND "
           "undone_after = undone AND remainder_after = remainder) FROM turns t JOIN turn_roots r ON turn = id WHERE " +
               condition + " ORDER BY ended_at DESC, id DESC, position",
           parameters)) {
    if (turns.empty() || turns.back().id != row.integer(0)) {
      TurnRecord& turn = turns.emplace_back();
      turn.id = row.integer(0);
      turn.series = row.integer(1) > 0 ? row.integer(1) : turn.id;
      turn.kind = enum_named<TurnKind>(row.text(2)).value();
      turn.title = row.text(3);
      turn.session.id = row.text(4);
      turn.session.workspace_id = row.text(5);
      turn.session.sandboxed = row.integer(6) != 0;
      turn.before = row.text(7);
      turn.after = row.text(8);
      turn.gaps = gaps_of(turn.id);
      turn.started_at = row.integer(9);
      turn.ended_at = row.integer(10);
      turn.cut_off = row.integer(11) != 0;
      turn.undo = undo_state_in(row, 12);
      if (turn.undo != UndoState()) turn.undone_by = row.integer(23);
      turn.direction = row.text(14);
      turn.unsure = row.integer(15) != 0;
      turn.session.direction_name = row.text(16);
      if (!turn.session.direction_name.empty()) turn.session.direction_id = turn.direction;
    }
    TurnRecord& turn = turns.back();
    const fs::path path = row.text(19);
    turn.session.scope.roots.push_back({root_kind_named(row.text(17)), row.text(18), path, path, row.integer(20) != 0});
    if (row.integer(21) > 0) turn.changed[path] = row.integer(21);
    if (row.integer(22) != 0) turn.changed_git.insert(path);
  }
  return turns;
}

std::vector<TurnGap> TurnLog::gaps_of(std::int64_t turn) const {
  std::vector<TurnGap> gaps;
  for (const Row& row : database_.query(
           "SELECT checkpoint_from, checkpoint_to FROM turn_gaps WHERE turn = ? ORDER BY position", {turn})) {
    gaps.push_back({row.text(0), row.text(1)});
  }
  return gaps;
}

std::optional<TurnRecord> TurnLog::find(std::int64_t id) const { return first_turn_of(select("id = ?", {id})); }

std::optional<TurnRecord> TurnLog::ending_at(const std::string& checkpoint) const {
  return first_turn_of(select("checkpoint_after = ?", {checkpoint}));
}

std::vector<TurnRecord> TurnLog::of_series(std::int64_t series) const {
  return select("(id = ?1 OR series = ?1) AND checkpoint_after != ''", {series});
}

std::vector<std::int64_t> TurnLog::ids_of_session(const std::string& session) const {
  std::vector<std::int64_t> ids;
  for (const Row& row : database_.query(
           "SELECT id FROM turns WHERE session = ? AND checkpoint_after != '' ORDER BY ended_at DESC, id DESC",
           {session})) {
    ids.push_back(row.integer(0));
  }
  return ids;
}

std::vector<std::int64_t> TurnLog::ids_in(const Scope& scope, Timestamp ended_since) const {
  std::set<std::pair<std::string, std::string>> ranges;  // of paths: a root, those around it and those inside it
  for (const Root& root : scope.roots) {
    if (!root.writable) continue;
    ranges.emplace(root.path.native() + '/', root.path.native() + '0');
    for (fs::path path = root.path; path.has_relative_path(); path = path.parent_path()) ranges.emplace(path, path);
  }
  std::set<std::pair<Timestamp, std::int64_t>, std::greater<>> found;
  for (const auto& [first, last] : ranges) {
    for (const Row& row :
         database_.query("SELECT ended_at, id FROM turn_roots CROSS JOIN turns ON id = turn WHERE path BETWEEN ?1 AND "
                         "?2 AND (?1 = ?2 OR path < ?2) AND writable AND checkpoint_after != '' AND ended_at >= ?3",
                         {first, last, ended_since})) {
      found.emplace(row.integer(0), row.integer(1));
    }
  }
  std::vector<std::int64_t> ids;
  ids.reserve(found.size());
  for (const auto& [ended_at, id] : found) ids.push_back(id);
  return ids;
}

void TurnLog::record_undo(std::int64_t undo, const std::vector<UndoEffect>& effects) {
  database_.transaction([&] {
    for (const auto& [id, before, after] : effects) {
      auto turn = find(id);
      if (!turn) continue;
      turn->undo = after;
      save(*turn);
      if (undo == 0) continue;
      database_.execute(
          "REPLACE INTO undo_effects VALUES (?, ?, ?, ?, ?, ?)",
          {undo, id, before.undone, pack_labels(before.remainder), after.undone, pack_labels(after.remainder)});
    }
  });
}

void TurnLog::take_back_effects(std::int64_t undo) {
  database_.transaction([&] {
    std::vector<UndoEffect> effects = effects_of(undo);
    for (UndoEffect& effect : effects) std::swap(effect.before, effect.after);
    record_undo(0, effects);
    database_.execute("DELETE FROM undo_effects WHERE undo = ?", {undo});
  });
}

std::vector<UndoEffect> TurnLog::effects_of(std::int64_t undo) const {
  std::vector<UndoEffect> effects;
  for (const Row& row : database_.query("SELECT turn, undone_before, remainder_before, undone_after, remainder_after "
                                        "FROM undo_effects WHERE undo = ?",
                                        {undo})) {
    effects.push_back({row.integer(0), undo_state_in(row, 1), undo_state_in(row, 3)});
  }
  return effects;
}

void TurnLog::enter(const std::shared_ptr<OpenTurn>& turn,
                    const std::function<void(const std::shared_ptr<OpenTurn>&)>& meet) {
  const std::lock_guard lock(mutex_);
  std::ranges::for_each(at_work_, meet);
  at_work_.push_back(turn);
}

void TurnLog::leave(const OpenTurn& turn) {
  const std::lock_guard lock(mutex_);
  std::erase_if(at_work_, [&](const auto& each) { return each.get() == &turn; });
}

std::vector<std::shared_ptr<OpenTurn>> TurnLog::at_work() const {
  const std::lock_guard lock(mutex_);
  return at_work_;
}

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
