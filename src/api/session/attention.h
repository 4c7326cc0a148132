#pragma once

#include "base/json_of.h"
#include "chat/chat_details.h"

// What needs the user, among the chats of all workspaces.
namespace banyan {

class Request;
struct InboxItem;
struct Services;

struct ActiveChat {
  std::string session;
  std::string title;
  Attention attention = Attention::idle;
  IsoTime since;
  std::optional<std::string> workspace;
  std::optional<std::string> workspace_id;
  std::string direction;
  std::string direction_id;
};
BOOST_DESCRIBE_STRUCT(ActiveChat, (), (session, title, attention, since, workspace, workspace_id, direction));

/// Those that are not idle, the most urgent first. `waiting` is the inbox.
std::vector<ActiveChat> active_chats(const Services& services, const std::vector<InboxItem>& waiting);

std::string active_chats_text(const std::vector<ActiveChat>& chats);

/// "waiting for you", "finished, unread" and so on.
std::string_view attention_words(Attention attention);

/// The user has seen it up to the event `seen`. It stays as it is if more has happened.
void mark_chat_read(const Services& services, const std::string& session, std::int64_t seen = INT64_MAX);

}  // namespace banyan
