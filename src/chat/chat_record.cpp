#include "chat/chat_record.h"

#include "store/database.h"

namespace banyan {

namespace {

Columns chat_columns(ChatRecord& chat) {
  return {{"agent", chat.agent}, {"agent_session", chat.agent_session}, {"fork_point", chat.fork_point}};
}

}  // namespace

ChatRecord load_chat_record(Database& database, const std::string& session) {
  return first_of(database.select(chat_columns, "chats WHERE session = ?", {session})).value_or(ChatRecord());
}

void save_chat_record(Database& database, const std::string& session, const ChatRecord& record) {
  database.write("REPLACE INTO chats", chat_columns, record, {{"session", session}});
}

std::optional<std::string> latest_chat(Database& database, const SessionRecord& like) {
  // A fork starts with its parent's prompts, and counts as used when it is made.
  return first_of(database.values(
      R"sql(
        SELECT s.id FROM sessions s
        JOIN session_roots r ON r.session = s.id AND r.position = s.primary_root
        JOIN events e ON e.session = s.id AND e.type = 'prompt'
        WHERE s.workspace = ?1 AND s.workspace_file = ?2 AND (?1 != '' OR ?2 != '' OR r.path = ?3)
          AND NOT s.narrowed AND s.id NOT IN (SELECT session FROM members)
          AND s.direction = ?4 AND s.kind != ?5 AND (s.kind != 'run' OR s.id IN (SELECT session FROM chats))
        ORDER BY max(e.time, s.created_at) DESC LIMIT 1
      )sql",
      {like.workspace_id, like.workspace_file, like.scope.primary().path, like.direction_id, SessionKind::mediator}));
}

std::string latest_agent(Database& database) {
  return database.value(
      "SELECT agent FROM chats JOIN sessions ON id = session WHERE agent_session != '' ORDER BY created_at DESC LIMIT "
      "1");
}

}  // namespace banyan
