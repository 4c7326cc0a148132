#include "session/sessions.h"

#include "base/error.h"
#include "store/database.h"

namespace banyan {
namespace {

Columns session_columns(SessionRecord& record) {
  return {{"id", record.id},
          {"kind", record.kind},
          {"workspace", record.workspace_id},
          {"workspace_name", record.workspace_name},
          {"workspace_file", record.workspace_file},
          {"forked_from", record.forked_from},
          {"primary_root", record.scope.primary_index},
          {"active_root", record.scope.active_index},
          {"boundary", record.scope.boundary},
          {"sandboxed", record.sandboxed},
          {"created_at", record.created_at},
          {"direction", record.direction_id},
          {"direction_name", record.direction_name},
          {"narrowed", record.narrowed}};
}

Columns session_root_columns(Root& root) {
  return {{"kind", root.kind, word_of<RootKind>, root_kind_named},
          {"name", root.name},
          {"path", root.path},
          {"spelling", root.spelling},
          {"writable", root.writable},
          {"project", root.project_id},
          {"parent", root.parent},
          {"mainline_path", root.mainline_path}};
}

std::vector<SessionRecord> load_records(Database& database, const std::string& id_prefix) {
  auto records = database.select(
      session_columns, "sessions WHERE id >= ?1 AND id < ?1 || '~' ORDER BY created_at DESC, rowid DESC", {id_prefix});
  for (SessionRecord& record : records)
    record.scope.roots = database.list("session_roots", {"session", record.id}, session_root_columns);
  std::erase_if(records, [](const SessionRecord& deleted_meanwhile) { return deleted_meanwhile.scope.roots.empty(); });
  return records;
}

}  // namespace

std::optional<SessionRecord> stored_session(Database& database, const std::string& id) {
  auto found = id.empty() ? std::nullopt : first_of(load_records(database, id));
  return found && found->id == id ? found : std::nullopt;
}

std::shared_ptr<Session> Sessions::draft(SessionRecord record, const Caller& caller) {
  auto session = std::make_shared<Session>(SessionScope(host_, std::move(record), caller));
  const std::lock_guard lock(mutex_);
  live_[session->id()] = session;
  return session->lease();
}

void Sessions::save(const std::shared_ptr<Session>& session) {
  const SessionRecord& record = session->record();
  Database& database = host_.database;
  database.transaction([&] {
    if (database.write("INSERT OR IGNORE INTO sessions", session_columns, record) == 0) return;
    database.set_list("session_roots", {"session", record.id}, session_root_columns, record.scope.roots);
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
  return first_of(host_.database.values("SELECT workspace FROM sessions WHERE id = ?", {id}));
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
