#include "api/session/attention.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/session/inbox.h"
#include "base/text.h"
#include "base/thread.h"
#include "chat/chat.h"
#include "chat/follow_ups.h"
#include "direction/directions.h"
#include "session/sessions.h"
#include "store/database.h"

namespace banyan {
namespace {

bool chat_is_working(Session& session) {
  const auto follow_ups = session.existing_part<FollowUps>();
  const auto chat = session.existing_part<Chat>();
  return (follow_ups && follow_ups->busy()) || (chat && chat->turn_running());
}

}  // namespace

std::vector<ActiveChat> active_chats(const Services& services, const std::vector<InboxItem>& waiting) {
  Database& database = services.database;
  std::set<std::string> working;
  // A turn counts as failed until it ends. So look before and after, for one that ends and one that begins meanwhile.
  const auto find_working = [&] {
    for (const auto& session : services.sessions.in_memory()) {
      if (chat_is_working(*session)) working.insert(session->id());
    }
  };
  find_working();
  std::map<std::string, Attention> attention;
  for (const std::string& id : unseen_chats(database)) attention[id] = ChatDetails(database, id).unseen();
  find_working();
  for (const std::string& id : working) attention[id] = Attention::working;
  for (const InboxItem& item : waiting) {
    if (item.session) attention[*item.session] = Attention::waiting;
  }

  std::vector<ActiveChat> chats;
  for (const auto& [id, state] : attention) {
    const auto record = stored_session(database, id);
    if (!record || state == Attention::idle) continue;
    if (!record->direction_id.empty() && !Directions(database).with_id(record->direction_id)) continue;
    const ChatDetails details(database, id);
    chats.push_back({id, details.title(), state, IsoTime{details.used_at()}, unless_empty(record->workspace_name),
                     unless_empty(record->workspace_id), direction_name_of(*record), record->direction_id});
  }
  std::ranges::sort(chats, std::greater(),
                    [](const ActiveChat& chat) { return std::pair(chat.attention, chat.since.time); });
  return chats;
}

std::string_view attention_words(Attention attention) {
  if (attention == Attention::waiting) return "waiting for you";
  return attention == Attention::unread ? "finished, unread" : word_of(attention);
}

std::string active_chats_text(const std::vector<ActiveChat>& chats) {
  return table(mapped(chats, [](const ActiveChat& chat) {
    const std::string place = chat.workspace ? fmt::format("{}, {}", *chat.workspace, chat.direction) : "";
    return Strings{chat.session, std::string(attention_words(chat.attention)), time_ago(chat.since.time),
                   printable(place), printable(utf8_prefix(chat.title, 60))};
  }));
}

void mark_chat_read(const Services& services, const std::string& session, std::int64_t seen) {
  ChatDetails details(services.database, session);
  if (details.unseen() == Attention::idle) return;
  const Transcript transcript(services.database, session);
  // A chat can still be read on a full disk.
  run_and_log_failure([&] {
    services.database.transaction([&] {
      if (!transcript.turn_open() && transcript.last_of(EventType::turn_end).seq <= seen)
        details.set_unseen(Attention::idle);
    });
  });
}

}  // namespace banyan
