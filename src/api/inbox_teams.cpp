// The inbox's orchestrators that cannot go on without the user.
#include <fmt/format.h>

#include "api/inbox.h"
#include "api/request.h"
#include "base/text.h"
#include "direction/direction.h"
#include "session/sessions.h"
#include "session/team.h"

namespace banyan {
namespace {

std::vector<InboxItem> halted_team_items(Request& request) {
  Services& services = request.services();
  std::vector<InboxItem> items;
  for (const Orchestrator& orchestrator : services.teams.store().orchestrators()) {
    if (orchestrator.waits_because.empty()) continue;
    const SessionRecord record = services.sessions.open(orchestrator.session, request.caller())->record();
    const auto last = Transcript(services.database, record.id);
    const auto events = last.page_after(last.last_seq() - 1);
    InboxItem item{.id = record.id,
                   .kind = "halt",
                   .title = "Let the orchestrator go on",
                   .origin = team_origin(services.teams.store(), record),
                   .since = events.empty() ? record.created_at : events.back().time,
                   .workspace_id = record.workspace_id,
                   .direction_id = record.direction_id,
                   .direction_name = record.direction_name,
                   .session = record.id};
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

std::string team_origin(const TeamStore& store, const SessionRecord& asker) {
  const auto found = store.member(asker.id);
  if (!found && !store.is_orchestrator(asker)) {
    return "session " + asker.id + (asker.direction_id.empty() ? "" : " in " + asker.direction_name);
  }
  return fmt::format("{} in {}, session {}", found ? found->role : "orchestrator",
                     asker.direction_id.empty() ? mainline_name : asker.direction_name, asker.id);
}

InboxSource halted_team_inbox() { return {halted_team_items, answer_halted_team}; }

}  // namespace banyan
