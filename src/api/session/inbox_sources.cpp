// What waits in the inbox: permission requests, orchestrators that cannot go on, and reports on interrupted merges.
#include <fmt/format.h>

#include <algorithm>

#include "api/request.h"
#include "api/session/inbox.h"
#include "base/mapped.h"
#include "base/text.h"
#include "chat/chat.h"
#include "chat/form.h"
#include "direction/directions.h"
#include "direction/merge/merge_notices.h"
#include "session/sessions.h"
#include "team/team.h"

namespace banyan {
namespace {

InboxItem question_item(const TeamStore& teams, const SessionRecord& asker, const Event& waiting) {
  InboxItem item = item_asked_by(teams, asker);
  item.id = waiting.request;
  item.kind = InboxKind::question;
  item.title = waiting.text;
  item.since.time = waiting.time;
  item.fields = waiting.fields;
  item.details = mapped(waiting.fields, field_usage);
  return item;
}

InboxItem permission_item(const TeamStore& teams, const SessionRecord& asker, const Event& waiting) {
  if (waiting.type == EventType::question) return question_item(teams, asker, waiting);
  const ToolCall& call = waiting.tool;
  InboxItem item = item_asked_by(teams, asker);
  item.id = waiting.request;
  item.kind = InboxKind::permission;
  item.title = call.title.empty() ? call.kind : call.title;
  item.since.time = waiting.time;
  item.tool = call;
  item.options = waiting.options;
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

bool answer_permission(Request& request, const std::string& id, const Answer& answer) {
  return std::ranges::any_of(request.services().sessions.in_memory(), [&](const std::shared_ptr<Session>& session) {
    const auto chat = session->existing_part<Chat>();
    return chat && chat->permissions().answer(id, answer);
  });
}

std::vector<InboxItem> halted_team_items(Request& request) {
  Services& services = request.services();
  std::vector<InboxItem> items;
  for (const Orchestrator& orchestrator : services.teams.store().orchestrators()) {
    if (orchestrator.waits_because.empty()) continue;
    const SessionRecord record = services.sessions.open(orchestrator.session, request.caller())->record();
    InboxItem item = item_asked_by(services.teams.store(), record);
    item.id = record.id;
    item.kind = InboxKind::halt;
    item.title = "Let the orchestrator go on";
    const Event last = Transcript(services.database, record.id).last_event();
    item.since.time = last.seq > 0 ? last.time : record.created_at;
    for (const auto line : split(orchestrator.waits_because, '\n')) item.details.emplace_back(line);
    items.push_back(std::move(item));
  }
  return items;
}

bool answer_halted_team(Request& request, const std::string& id, const Answer& answer) {
  Services& services = request.services();
  for (const Orchestrator& orchestrator : services.teams.store().orchestrators()) {
    if (orchestrator.session != id || orchestrator.waits_because.empty()) continue;
    if (answer.decision == Decision::reject) {
      services.teams.stop(orchestrator.team);
    } else {
      services.teams.resume(services.sessions.open(id, request.caller()), request.caller());
    }
    return true;
  }
  return false;
}

std::vector<InboxItem> merge_recovery_items(Request& request) {
  Database& database = request.services().database;
  std::vector<InboxItem> items;
  for (const MergeNotice& notice : MergeNotices(database).waiting()) {
    const auto direction = Directions(database).with_id(notice.direction_id);
    if (!direction) continue;
    InboxItem& item = items.emplace_back();
    item.id = notice.id;
    item.kind = InboxKind::recovery;
    item.title = fmt::format("An interrupted merge of {} {}", direction->name,
                             notice.unfinished ? "is unfinished" : "was recovered");
    item.origin = "Banyan";
    for (const auto line : split(notice.text, '\n')) item.details.emplace_back(line);
    item.since.time = notice.created_at;
    item.workspace_id = direction->workspace_id;
    item.direction_id = direction->id;
    item.direction = direction->name;
  }
  return items;
}

bool dismiss_merge_recovery(Request& request, const std::string& id, const Answer& /*either*/) {
  return MergeNotices(request.services().database).dismiss(id);
}

}  // namespace

InboxSource permission_inbox() { return {permission_items, answer_permission}; }

InboxSource halted_team_inbox() { return {halted_team_items, answer_halted_team}; }

InboxSource merge_recovery_inbox() { return {merge_recovery_items, dismiss_merge_recovery}; }

}  // namespace banyan
