#include "chat/chat_record.h"

#include "session/session_scope.h"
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

bool is_chat(const SessionScope& session) {
  const SessionKind kind = session.record().kind;
  return kind == SessionKind::chat || kind == SessionKind::mediator ||
         !load_chat_record(session.host().database, session.id()).agent.empty();
}

std::string latest_agent(Database& database) {
  // A row that is replaced gets the highest number.
  return database.value("SELECT agent FROM chats WHERE agent_session != '' ORDER BY rowid DESC LIMIT 1");
}

}  // namespace banyan
