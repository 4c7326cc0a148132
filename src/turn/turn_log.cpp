#include "turn/turn_log.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "direction/directions.h"
#include "store/database.h"

namespace banyan {
namespace {

Columns turn_columns(TurnRecord& turn) {
  return {{"id", turn.id},
          {"series", turn.series},
          {"kind", turn.kind},
          {"title", turn.title},
          {"session", turn.session.id},
          {"workspace", turn.session.workspace_id},
          {"sandboxed", turn.session.sandboxed},
          {"checkpoint_before", turn.before},
          {"checkpoint_after", turn.after},
          {"started_at", turn.started_at},
          {"ended_at", turn.ended_at},
          {"cut_off", turn.cut_off},
          {"undone", turn.undo.undone},
          {"remainder", turn.undo.remainder, '\0'},
          {"direction", turn.direction},
          {"unsure", turn.unsure}};
}

struct TurnRoot : Root {
  std::int64_t changed = 0;
  bool changed_git = false;
};

Columns turn_root_columns(TurnRoot& root) {
  return {{"kind", root.kind, word_of<RootKind>, root_kind_named},
          {"name", root.name},
          {"path", root.path},
          {"writable", root.writable},
          {"changed", root.changed},
          {"changed_git", root.changed_git}};
}

Columns gap_columns(TurnGap& gap) { return {{"checkpoint_from", gap.from}, {"checkpoint_to", gap.to}}; }

Columns undo_effect_columns(UndoEffect& effect) {
  return {{"turn", effect.turn},
          {"undone_before", effect.before.undone},
          {"remainder_before", effect.before.remainder, '\0'},
          {"undone_after", effect.after.undone},
          {"remainder_after", effect.after.remainder, '\0'}};
}

}  // namespace

void TurnLog::save(TurnRecord& turn) {
  database_.transaction([&] {
    Columns columns = turn_columns(turn);
    if (turn.id == 0)
      std::erase_if(columns, [](const Column& column) { return column.name == std::string_view("id"); });
    database_.write("REPLACE INTO turns", std::move(columns));
    turn.id = database_.value<std::int64_t>("SELECT last_insert_rowid()");
    std::vector<TurnRoot> roots;
    for (const Root& root : turn.session.scope.roots) {
      const auto changed = turn.changed.find(root.path);
      roots.push_back(
          {root, changed != turn.changed.end() ? changed->second : 0, turn.changed_git.contains(root.path)});
    }
    database_.set_list("turn_roots", {"turn", turn.id}, turn_root_columns, roots);
    database_.set_list("turn_gaps", {"turn", turn.id}, gap_columns, turn.gaps);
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
      for (const TurnRecord& turn :
           select("checkpoint_before = ?1 OR checkpoint_after = ?1 OR "
                  "id IN (SELECT turn FROM turn_gaps WHERE checkpoint_from = ?1 OR checkpoint_to = ?1)",
                  {id})) {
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
  database_.transaction([&] {
    turns = database_.select(turn_columns, "turns WHERE " + condition + " ORDER BY ended_at DESC, id DESC", parameters);
    for (TurnRecord& turn : turns) complete(turn);
  });
  return turns;
}

void TurnLog::complete(TurnRecord& turn) const {
  if (turn.series == 0) turn.series = turn.id;
  turn.gaps = database_.list("turn_gaps", {"turn", turn.id}, gap_columns);
  for (TurnRoot& root : database_.list("turn_roots", {"turn", turn.id}, turn_root_columns)) {
    root.spelling = root.path;
    turn.session.scope.roots.push_back(static_cast<const Root&>(root));
    if (root.changed > 0) turn.changed[root.path] = root.changed;
    if (root.changed_git) turn.changed_git.insert(root.path);
  }
  if (const auto direction = turn.direction.empty() ? std::nullopt : Directions(database_).with_id(turn.direction)) {
    turn.session.direction_id = direction->id;
    turn.session.direction_name = direction->name;
  }
  if (turn.undo == UndoState()) return;
  turn.undone_by = database_.value<std::int64_t>(
      "SELECT max(undo) FROM undo_effects JOIN turns ON id = turn WHERE id = ? AND NOT undone_before AND "
      "undone_after = undone AND remainder_after = remainder",
      {turn.id});
}

std::optional<TurnRecord> TurnLog::find(std::int64_t id) const { return first_of(select("id = ?", {id})); }

std::optional<TurnRecord> TurnLog::ending_at(const std::string& checkpoint) const {
  return first_of(select("checkpoint_after = ?", {checkpoint}));
}

std::vector<TurnRecord> TurnLog::of_series(std::int64_t series) const {
  return select("(id = ?1 OR series = ?1) AND checkpoint_after != ''", {series});
}

std::vector<std::int64_t> TurnLog::ids_of_session(const std::string& session) const {
  return database_.values<std::int64_t>(
      "SELECT id FROM turns WHERE session = ? AND checkpoint_after != '' ORDER BY ended_at DESC, id DESC", {session});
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
      found.emplace(row.get<Timestamp>("ended_at"), row.get<std::int64_t>("id"));
    }
  }
  std::vector<std::int64_t> ids;
  ids.reserve(found.size());
  for (const auto& [ended_at, id] : found) ids.push_back(id);
  return ids;
}

void TurnLog::record_undo(std::int64_t undo, const std::vector<UndoEffect>& effects) {
  database_.transaction([&] {
    for (const UndoEffect& effect : effects) {
      auto turn = find(effect.turn);
      if (!turn) continue;
      turn->undo = effect.after;
      save(*turn);
      if (undo != 0) database_.write("REPLACE INTO undo_effects", undo_effect_columns, effect, {{"undo", undo}});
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
  return database_.select(undo_effect_columns, "undo_effects WHERE undo = ?", {undo});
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
    database_.execute("INSERT OR IGNORE INTO checkpoints_disabled (session) VALUES (?)", {session});
  } catch (const Error&) {
    // A full disk is the usual reason to disable them. The next daemon tries checkpoints again, which is safe.
    disabled_.insert(session);
  }
}

void TurnLog::add_note(const std::string& session, const std::string& text) {
  database_.execute("INSERT INTO agent_notes (session, text) SELECT id, ? FROM sessions WHERE id = ?", {text, session});
}

std::vector<std::string> TurnLog::notes(const std::string& session) const {
  return database_.values("SELECT text FROM agent_notes WHERE session = ? ORDER BY seq", {session});
}

void TurnLog::drop_notes(const std::string& session, std::size_t count) {
  if (count == 0) return;
  database_.execute(
      "DELETE FROM agent_notes WHERE seq IN (SELECT seq FROM agent_notes WHERE session = ? ORDER BY seq LIMIT ?)",
      {session, count});
}

}  // namespace banyan
