// The inbox's permission requests, from all chats.
#include <algorithm>

#include "api/request.h"
#include "api/session/inbox.h"
#include "base/text.h"
#include "chat/chat.h"
#include "session/sessions.h"
#include "team/team.h"

namespace banyan {
namespace {

InboxItem permission_item(const TeamStore& teams, const SessionRecord& asker, const Event& waiting) {
  const ToolCall& call = waiting.tool;
  InboxItem item = item_asked_by(teams, asker);
  item.id = waiting.request;
  item.kind = InboxKind::permission;
  item.title = call.title.empty() ? call.kind : call.title;
  item.since.time = waiting.time;
  item.tool = call;
  for (const auto& diff : call.diffs) item.details.push_back("edits " + diff.path);
  if (call.diffs.empty() && call.input != call.title) {
    for (const auto line : split(call.input, '\n')) item.details.emplace_back(line);
  }
  return item;
}

std::vector<InboxItem> permission_items(Request& request) {
  std::vector<InboxItem> items;
  for (const auto& session : request.services().sessions.in_memory()) {
    const auto chat = session->existing_part<Chat>();
    if (!chat) continue;
    for (const Event& waiting : chat->permissions().waiting())
      items.push_back(permission_item(request.services().teams.store(), session->record(), waiting));
  }
  return items;
}

bool answer_permission(Request& request, const std::string& id, Decision decision) {
  return std::ranges::any_of(request.services().sessions.in_memory(), [&](const std::shared_ptr<Session>& session) {
    const auto chat = session->existing_part<Chat>();
    return chat && chat->permissions().answer(id, decision);
  });
}

}  // namespace

InboxSource permission_inbox() { return {permission_items, answer_permission}; }

}  // namespace banyan
