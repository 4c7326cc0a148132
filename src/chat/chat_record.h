#pragma once

#include <cstdint>
#include <string>

#include "session/record.h"

namespace banyan {

class Database;
class SessionScope;

/// What is stored of a chat beside its transcript: enough to find the conversation in the agent's own history.
struct ChatRecord {
  std::string agent;
  std::string agent_session;    // the agent's id for it; empty until the agent has taken a prompt
  std::int64_t fork_point = 0;  // of a fork: the parent's last prompt then, if its turn was over
};

/// An empty one if the session has had no chat.
ChatRecord load_chat_record(Database& database, const std::string& session);
void save_chat_record(Database& database, const std::string& session, const ChatRecord& record);

/// Whether Banyan writes its agent's prompts, which then bring what a tool result would otherwise have to.
bool is_chat(const SessionScope& session);

/// The agent of the latest chat anywhere; empty if there was none.
std::string latest_agent(Database& database);

}  // namespace banyan
