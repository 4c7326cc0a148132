#include "session/sessions.h"

#include "base/error.h"
#include "store/database.h"

namespace banyan {
namespace {

std::vector<SessionRecord> load_records(Database& database, const std::string& id_prefix) {
  std::vector<SessionRecord> records;
  for (const Row& row : database.query(
           "SELECT id, kind, workspace, workspace_name, workspace_file, forked_from, primary_root, active_root, "
           "boundary, sandboxed, created_at, direction, direction_name, narrowed "
           "FROM sessions WHERE id >= ?1 AND id < ?1 || '~' "
           "ORDER BY created_at DESC, rowid DESC",
           {id_prefix})) {
    Scope scope{{}, static_cast<std::size_t>(row.integer(6)), static_cast<std::size_t>(row.integer(7)), row.text(8)};
    for (const Row& root : database.query("SELECT kind, name, path, spelling, writable, project, parent, mainline_path "
                                          "FROM session_roots WHERE session = ? ORDER BY position",
                                          {row.text(0)})) {
      scope.roots.push_back({root_kind_named(root.text(0)), root.text(1), root.text(2), root.text(3),
                             root.integer(4) != 0, root.text(5), root.text(6), root.text(7)});
    }
    if (scope.roots.empty()) continue;  // deleted meanwhile
    records.push_back({row.text(0), enum_named<SessionKind>(row.text(1)).value(), row.text(2), row.text(3), row.text(4),
                       row.text(5), std::move(scope), row.integer(9) != 0, row.integer(10), row.text(11), row.text(12),
                       row.integer(13) != 0});
  }
  return records;
}

}  // namespace

std::shared_ptr<Session> Sessions::draft(SessionRecord record, const Caller& caller) {
  auto session = std::make_shared<Session>(SessionScope(host_, std::move(record), caller));
  const std::lock_guard lock(mutex_);
  live_[session->id()] = session;
  return session->lease();
}

void Sessions::save(const std::shared_ptr<Session>& session) {
  const SessionRecord& record = session->record();
  const Scope& scope = record.scope;
  Database& database = host_.database;
  database.transaction([&] {
    const int inserted = database.execute(
        "INSERT OR IGNORE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        {record.id, word_of(record.kind), record.workspace_id, record.workspace_name, record.workspace_file,
         record.forked_from, scope.primary_index, scope.active_index, scope.boundary, record.sandboxed,
         record.created_at, record.direction_id, record.direction_name, record.narrowed});
    if (inserted == 0) return;
    int position = 0;
    for (const Root& root : scope.roots) {
      database.execute("INSERT INTO session_roots VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                       {record.id, position++, name_of(root.kind), root.name, root.path, root.spelling, root.writable,
                        root.project_id, root.parent, root.mainline_path});
    }
  });
}

std::shared_ptr<Session> Sessions::open(const std::string& id, const Caller& caller) {
  auto records = load_records(host_.database, id);
  if (records.size() != 1) {
    throw Error(ErrorKind::not_found,
                records.empty() ? "there is no session " + id : "several sessions' ids start with " + id,
                "`banyan session list` shows them.");
  }
  const std::lock_guard lock(mutex_);
  auto& session = live_[records.front().id];
  if (!session) session = std::make_shared<Session>(SessionScope(host_, std::move(records.front()), caller));
  return session->lease();
}

std::optional<std::string> Sessions::workspace_of(const std::string& id) const {
  const auto rows = host_.database.query("SELECT workspace FROM sessions WHERE id = ?", {id});
  return rows.empty() ? std::nullopt : std::optional(rows.front().text(0));
}

std::vector<SessionRecord> Sessions::list() const { return load_records(host_.database, ""); }

std::vector<std::shared_ptr<Session>> Sessions::in_memory() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<Session>> sessions;
  sessions.reserve(live_.size());
  for (const auto& [id, session] : live_) sessions.push_back(session->lease());
  return sessions;
}

std::vector<std::string> Sessions::at_work(const std::optional<std::string>& direction_id, Counting counting) const {
  std::vector<std::string> ids;
  for (const auto& session : in_memory()) {
    const SessionRecord& record = session->record();
    if (direction_id && record.direction_id != *direction_id) continue;
    const bool waits = counting == Counting::connected_too && record.kind == SessionKind::mcp && session->connected();
    if (waits || session->busy()) ids.push_back(record.id);
  }
  return ids;
}

void Sessions::remove(Session& session) {
  session.stop();
  host_.database.execute("DELETE FROM sessions WHERE id = ?", {session.id()});
}

void Sessions::release_idle() {
  std::unique_lock listing(mutex_);
  const auto live = live_;
  listing.unlock();
  for (const auto& [id, session] : live) {
    if (session->busy()) continue;
    {
      const std::lock_guard lock(mutex_);
      if (session->leased() || session->busy()) continue;
      live_.erase(session->id());
    }
    session->stop();
  }
}

void Sessions::stop_in(const std::string& direction_id) const {
  for (const auto& session : in_memory()) {
    if (session->record().direction_id == direction_id) session->stop();
  }
}

void Sessions::stop_all() {
  for (const auto& session : in_memory()) session->stop();
}

}  // namespace banyan
