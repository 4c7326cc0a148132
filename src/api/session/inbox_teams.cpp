// The inbox's orchestrators that cannot go on without the user.
#include "api/request.h"
#include "api/session/inbox.h"
#include "base/text.h"
#include "session/sessions.h"
#include "team/team.h"

namespace banyan {
namespace {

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

bool answer_halted_team(Request& request, const std::string& id, Decision decision) {
  Services& services = request.services();
  for (const Orchestrator& orchestrator : services.teams.store().orchestrators()) {
    if (orchestrator.session != id || orchestrator.waits_because.empty()) continue;
    if (decision == Decision::reject) {
      services.teams.stop(orchestrator.team);
    } else {
      services.teams.resume(services.sessions.open(id, request.caller()), request.caller());
    }
    return true;
  }
  return false;
}

}  // namespace

InboxSource halted_team_inbox() { return {halted_team_items, answer_halted_team}; }

}  // namespace banyan
