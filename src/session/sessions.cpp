#include "session/sessions.h"

#include "base/error.h"
#include "base/json_of.h"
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

/// All that follows FROM. Each condition is there only if it is wanted, so that an index can serve.
std::string sessions_matching(const SessionFilter& filter, std::vector<SqlValue>& values) {
  std::string from = "sessions WHERE true";
  const auto require = [&](std::string_view condition, const std::string& value) {
    from.append(" AND ").append(condition);
    values.emplace_back(value);
  };
  if (filter.workspace_id) require(filter.ids ? "+workspace = ?" : "workspace = ?", *filter.workspace_id);
  if (filter.direction_name) require("direction_name = ?", *filter.direction_name);
  if (filter.direction_id) require("direction = ?", *filter.direction_id);
  if (filter.ids) require("id IN (SELECT value FROM json_each(?))", json::serialize(json_of(*filter.ids)));
  return from;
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
    const Columns times{{"used_at", now()}, {"active_at", record.created_at}};
    if (database.write("INSERT OR IGNORE INTO sessions", session_columns, record, times) == 0) return;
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
  note_use(records.front().id);
  const std::lock_guard lock(mutex_);
  auto& session = live_[records.front().id];
  if (!session) session = std::make_shared<Session>(SessionScope(host_, std::move(records.front()), caller));
  return session->lease();
}

std::optional<std::string> Sessions::workspace_of(const std::string& id) const {
  return first_of(host_.database.values("SELECT workspace FROM sessions WHERE id = ?", {id}));
}

void Sessions::note_use(const std::string& id) const try {
  constexpr Timestamp precision_ms = 3'600'000;
  if (now() - host_.database.value<Timestamp>("SELECT used_at FROM sessions WHERE id = ?", {id}) < precision_ms) return;
  host_.database.execute("UPDATE sessions SET used_at = ? WHERE id = ?", {now(), id});
} catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  // A session can still be read on a full disk.
}

std::vector<std::string> Sessions::ids(const SessionFilter& filter, std::int64_t limit, std::int64_t offset) const {
  std::vector<SqlValue> values;
  const std::string from = sessions_matching(filter, values);
  values.insert(values.end(), {SqlValue(limit), SqlValue(offset)});
  return host_.database.values("SELECT id FROM " + from + " ORDER BY active_at DESC, rowid DESC LIMIT ? OFFSET ?",
                               values);
}

std::size_t Sessions::count(const SessionFilter& filter) const {
  std::vector<SqlValue> values;
  const std::string from = sessions_matching(filter, values);
  return host_.database.value<std::size_t>("SELECT count(*) FROM " + from, values);
}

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
    if (counting != Counting::busy && record.kind == SessionKind::dev) continue;
    if (waits || (counting == Counting::editing ? session->edits() : session->busy())) ids.push_back(record.id);
  }
  return ids;
}

void Sessions::remove(Session& session) {
  session.stop();
  host_.database.execute("DELETE FROM sessions WHERE id = ?", {session.id()});
}

bool Sessions::expire_some(SessionKind kind, Timestamp used_before,
                           const std::function<bool(const std::string& id)>& needed) {
  Database& database = host_.database;
  const std::lock_guard lock(mutex_);
  const auto old =
      database.values("SELECT id FROM sessions WHERE kind = ? AND used_at < ? LIMIT 50", {kind, used_before});
  if (old.empty()) return false;
  database.transaction([&] {
    for (const std::string& id : old) {
      if (live_.contains(id) || database.value<bool>("SELECT 1 FROM sessions WHERE forked_from = ? LIMIT 1", {id}) ||
          needed(id)) {
        database.execute("UPDATE sessions SET used_at = ? WHERE id = ?", {std::max(now(), used_before), id});
      } else {
        database.execute("DELETE FROM sessions WHERE id = ?", {id});
      }
    }
  });
  return true;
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
