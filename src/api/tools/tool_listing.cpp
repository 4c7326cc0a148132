// Which tools a session is shown, and which of them a model gets before it asks.
#include <algorithm>
#include <array>

#include "api/areas.h"
#include "api/request.h"
#include "api/tools/tool_session.h"
#include "governance/proposal_briefing.h"
#include "session/session.h"
#include "team/ledgers.h"
#include "team/team.h"
#include "team/team_limits.h"

namespace banyan {

bool is_loaded_up_front(std::string_view tool) {
  constexpr std::array<std::string_view, 4> better_than_a_shell{"grep", "find_definition", "find_references", "test"};
  return std::ranges::count(better_than_a_shell, tool) > 0;
}

Strings unlisted_tools(Request& request, const SessionScope& session) {
  Strings names;
  const auto leave_out = [&](const Operations& tools) {
    for (const Operation& tool : tools) names.emplace_back(tool.name);
  };
  const SessionRecord& record = session.record();
  const TeamStore& teams = request.services().teams.store();
  const bool leads = teams.is_orchestrator(record);
  const auto member = teams.member(session.id());
  if (!leads && (!member || member->depth >= TeamLimits(session.settings()).depth)) leave_out(member_tools());
  if (!leads && !member &&
      (record.workspace_id.empty() ||
       LedgerStore(request.services().database, record.workspace_id, record.direction_id).read().empty())) {
    leave_out(ledger_tools());
  }
  if (projects_with_proposals(session.for_agent().boundary()).empty()) {
    names.insert(names.end(), {"submit_proposals", "create_proposal", "archive_proposal"});
  }
  return names;
}

}  // namespace banyan
