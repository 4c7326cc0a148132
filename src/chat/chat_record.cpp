#include "chat/chat_record.h"

#include "store/database.h"

namespace banyan {

ChatRecord load_chat_record(Database& database, const std::string& session) {
  const auto rows = database.query("SELECT agent, agent_session, fork_point FROM chats WHERE session = ?", {session});
  return rows.empty() ? ChatRecord() : ChatRecord{rows[0].text(0), rows[0].text(1), rows[0].integer(2)};
}

void save_chat_record(Database& database, const std::string& session, const ChatRecord& record) {
  database.execute("REPLACE INTO chats (session, agent, agent_session, fork_point) VALUES (?, ?, ?, ?)",
                   {session, record.agent, record.agent_session, record.fork_point});
}

std::optional<std::string> latest_chat(Database& database, const SessionRecord& like) {
  // A fork starts with its parent's prompts, and counts as used when it is made.
  const auto rows = database.query(
      R"sql(
        SELECT s.id FROM sessions s
        JOIN session_roots r ON r.session = s.id AND r.position = s.primary_root
        JOIN events e ON e.session = s.id AND e.type = 'prompt'
        WHERE s.workspace = ?1 AND s.workspace_file = ?2 AND (?1 != '' OR ?2 != '' OR r.path = ?3)
          AND NOT s.narrowed AND s.id NOT IN (SELECT session FROM members)
          AND s.direction = ?4 AND s.kind != ?5 AND (s.kind != 'run' OR s.id IN (SELECT session FROM chats))
        ORDER BY max(e.time, s.created_at) DESC LIMIT 1
      )sql",
      {like.workspace_id, like.workspace_file, like.scope.primary().path, like.direction_id,
       word_of(SessionKind::mediator)});
  return rows.empty() ? std::nullopt : std::optional(rows[0].text(0));
}

std::string latest_agent(Database& database) {
  const auto rows = database.query(
      "SELECT agent FROM chats JOIN sessions ON id = session WHERE agent_session != '' ORDER BY created_at DESC LIMIT "
      "1");
  return rows.empty() ? std::string() : rows[0].text(0);
}

}  // namespace banyan
