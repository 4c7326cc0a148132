#include "api/team/team_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/direction/direction_target.h"
#include "api/request.h"
#include "base/text.h"
#include "chat/chat.h"
#include "chat/chat_record.h"
#include "governance/stored_text.h"
#include "session/drift.h"
#include "session/sessions.h"
#include "team/member_text.h"
#include "team/team.h"
#include "workspace/workspace.h"

namespace banyan {
namespace {

std::string opening_words(std::string_view text) { return first_words(text, 100); }

bool has_inbox_item(const std::vector<InboxItem>& waiting, const std::string& session) {
  return std::ranges::find(waiting, session, &InboxItem::session) != waiting.end();
}

ShownOrchestrator shown_orchestrator(Request& request, const Orchestrator& orchestrator,
                                     const std::vector<InboxItem>& waiting) {
  Database& database = request.services().database;
  const auto session = request.services().sessions.open(orchestrator.session, request.caller());
  const auto chat = session->part<Chat>();
  ShownOrchestrator shown{session->id(), load_chat_record(database, session->id()).agent, orchestrator.approval};
  if (chat->turn_running()) {
    shown.state = has_inbox_item(waiting, session->id()) ? OrchestratorState::waiting : OrchestratorState::working;
    return shown;
  }
  shown.needs_user = orchestrator.waits_because;
  if (chat->transcript().prompt_seq() > 0) {
    const TurnResult last = last_turn_result(chat->transcript());
    shown.last_words = last.text;
    if (last.state == MemberState::failed && shown.needs_user.empty()) shown.needs_user = "its last turn failed";
  }
  if (const auto stale = staleness(session->record(), database)) shown.needs_user = stale->what();
  if (orchestrator.stopped) {
    shown.state = OrchestratorState::stopped;
    shown.needs_user.clear();
  }
  if (!shown.needs_user.empty()) shown.state = OrchestratorState::waiting;
  return shown;
}

std::string orchestrator_text(const ShownOrchestrator& shown) {
  std::string text = fmt::format("Orchestrator\n  {}  {}  {}  approve {}\n", shown.session, shown.agent,
                                 word_of(shown.state), word_of(shown.approve));
  constexpr std::size_t shown_lines = 12;
  const auto lines = split(shown.last_words, '\n');
  if (lines.size() > shown_lines)
    text += fmt::format("  | … {}\n", counted(lines.size() - shown_lines, "earlier line"));
  for (std::size_t i = lines.size() - std::min(lines.size(), shown_lines); i < lines.size(); ++i) {
    text += fmt::format("  | {}\n", lines[i]);
  }
  return text;
}

std::string members_table(const std::vector<ShownMember>& members) {
  std::vector<Strings> rows;
  rows.reserve(members.size());
  for (const ShownMember& member : members) {
    rows.push_back({std::string(2 * static_cast<std::size_t>(member.depth), ' ') + member.role, member.session,
                    member.agent, member.writes.empty() ? "read-only" : "writes " + member.writes,
                    member.waits_for_user ? "waits for you" : std::string(word_of(member.state)),
                    opening_words(member.result.empty() ? member.task : member.result)});
  }
  return rows.empty() ? "" : "Members\n" + table(rows);
}

std::string waiting_for_user_text(const TeamReport& report) {
  std::string text;
  const std::string inbox = inbox_text(report.waiting);
  for (const std::string_view line : split(inbox, '\n')) text += fmt::format("  {}\n", line);
  const auto& leader = report.orchestrator;
  if (leader && !leader->needs_user.empty() && !has_inbox_item(report.waiting, leader->session)) {
    text += fmt::format("  The orchestrator: {}\n    Go on with `banyan direction chat {}`.\n",
                        opening_words(leader->needs_user), report.direction);
  }
  return text.empty() ? text : "Waiting for you\n" + text;
}

}  // namespace

TeamReport team_report(Request& request, const Workspace& workspace, const std::string& direction) {
  const TeamStore& store = request.services().teams.store();
  const TeamKey team{workspace.id, direction_id_named(request, workspace, direction)};
  TeamReport report{direction};
  report.ledgers = ShownLedgers{LedgerStore(request.services().database, team.workspace_id, team.direction_id).read(),
                                store.members(team)};
  report.goal = report.ledgers.goal;
  report.waiting = inbox_items(request, team.workspace_id, team.direction_id);
  if (const auto known = store.orchestrator(team))
    report.orchestrator = shown_orchestrator(request, *known, report.waiting);
  for (const Member& member : report.ledgers.members) {
    report.members.push_back({member, has_inbox_item(report.waiting, member.session)});
  }
  return report;
}

std::string team_report_text(const TeamReport& report) {
  // A direction's own card has its goal.
  std::string text = report.direction == mainline_name && !report.goal.empty() ? "  goal: " + report.goal + '\n' : "";
  text += ledgers_text(report.ledgers, member_labels(report.ledgers, report.ledgers.members));
  if (report.orchestrator) {
    text += orchestrator_text(*report.orchestrator);
  } else if (!report.goal.empty()) {
    text += fmt::format("Nobody works on the goal yet. `banyan direction chat {}` starts an orchestrator.\n",
                        report.direction);
  }
  return printable(text + members_table(report.members) + waiting_for_user_text(report));
}

}  // namespace banyan
