#include "api/team/team_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/direction/direction_target.h"
#include "api/session/inbox.h"
#include "api/team/ledger_view.h"
#include "base/text.h"
#include "chat/chat.h"
#include "chat/chat_record.h"
#include "governance/stored_text.h"
#include "session/drift.h"
#include "session/sessions.h"
#include "team/member_text.h"
#include "workspace/workspace.h"

namespace banyan {
namespace {

std::string opening_words(std::string_view text) { return first_words(text, 100); }

bool has_inbox_item(const std::vector<InboxItem>& waiting, const std::string& session) {
  return std::ranges::find(waiting, session, &InboxItem::session) != waiting.end();
}

struct OrchestratorStanding {
  std::string_view state;  // "working", "waiting" (for the user), "stopped" or "idle"
  std::string needs_user;  // why it cannot go on
  std::string last_words;
};

OrchestratorStanding standing_of_orchestrator(Request& request, const Orchestrator& orchestrator,
                                              const std::vector<InboxItem>& waiting) {
  const auto session = request.services().sessions.open(orchestrator.session, request.caller());
  const auto chat = session->part<Chat>();
  if (chat->turn_running()) return {has_inbox_item(waiting, session->id()) ? "waiting" : "working"};
  OrchestratorStanding standing{orchestrator.stopped ? "stopped" : "idle", orchestrator.waits_because};
  if (chat->transcript().prompt_seq() > 0) {
    const TurnResult last = last_turn_result(chat->transcript());
    standing.last_words = last.text;
    if (last.state == MemberState::failed && standing.needs_user.empty()) standing.needs_user = "its last turn failed";
  }
  if (const auto stale = staleness(session->record(), request.services().database)) standing.needs_user = stale->what();
  if (orchestrator.stopped) standing.needs_user.clear();
  if (!standing.needs_user.empty()) standing.state = "waiting";
  return standing;
}

Reply orchestrator_report(Request& request, const Orchestrator& orchestrator, const OrchestratorStanding& standing) {
  const std::string agent = load_chat_record(request.services().database, orchestrator.session).agent;
  std::string text = fmt::format("Orchestrator\n  {}  {}  {}  approve {}\n", orchestrator.session, agent,
                                 standing.state, name_of(orchestrator.approval));
  constexpr std::size_t shown_lines = 12;
  const auto lines = split(standing.last_words, '\n');
  if (lines.size() > shown_lines)
    text += fmt::format("  | … {}\n", counted(lines.size() - shown_lines, "earlier line"));
  for (std::size_t i = lines.size() - std::min(lines.size(), shown_lines); i < lines.size(); ++i) {
    text += fmt::format("  | {}\n", lines[i]);
  }
  return {text, json::object{{"session", orchestrator.session},
                             {"agent", agent},
                             {"approve", name_of(orchestrator.approval)},
                             {"state", standing.state},
                             {"needs_user", standing.needs_user},
                             {"last_words", standing.last_words}}};
}

Reply members_report(const std::vector<Member>& members, const std::vector<InboxItem>& waiting) {
  std::vector<std::vector<std::string>> rows;
  json::array data;
  for (const Member& member : members) {
    const bool waits = has_inbox_item(waiting, member.session);
    rows.push_back({std::string(2 * static_cast<std::size_t>(member.depth), ' ') + member.role, member.session,
                    member.agent, member.writes.empty() ? "read-only" : "writes " + member.writes,
                    waits ? "waits for you" : std::string(name_of(member.state)),
                    opening_words(member.result.empty() ? member.task : member.result)});
    data.push_back(
        json::object{{"session", member.session},
                     {"role", member.role},
                     {"parent", member.parent},
                     {"depth", member.depth},
                     {"agent", member.agent},
                     {"approve", name_of(member.approval)},
                     {"writes", member.writes},
                     {"task", member.task},
                     {"state", name_of(member.state)},
                     {"waits_for_user", waits},
                     {"result", member.result},
                     {"started_at", iso_time(member.started_at)},
                     {"ended_at", member.ended_at == 0 ? json::value() : json::value(iso_time(member.ended_at))}});
  }
  return {rows.empty() ? "" : "Members\n" + table(rows), std::move(data)};
}

}  // namespace

void add_team_report(Request& request, const Workspace& workspace, const std::string& name, Reply& reply) {
  Database& database = request.services().database;
  const TeamKey team{workspace.id, direction_id_named(request, workspace, name)};
  const Ledgers ledgers = LedgerStore(database, team.workspace_id, team.direction_id).read();
  const auto members = TeamStore(database).members(team);
  const auto waiting = inbox_items(request, team.workspace_id, team.direction_id);

  Reply leader;
  const Reply inbox = inbox_reply(waiting);
  std::string waits;
  for (const std::string_view line : split(inbox.text, '\n')) waits += fmt::format("  {}\n", line);
  if (const auto orchestrator = TeamStore(database).orchestrator(team)) {
    const OrchestratorStanding standing = standing_of_orchestrator(request, *orchestrator, waiting);
    leader = orchestrator_report(request, *orchestrator, standing);
    if (!standing.needs_user.empty() && !has_inbox_item(waiting, orchestrator->session)) {
      waits += fmt::format("  The orchestrator: {}\n    Go on with `banyan direction chat {}`.\n",
                           opening_words(standing.needs_user), name);
    }
  } else if (!ledgers.goal.empty()) {
    leader.text =
        fmt::format("Nobody works on the goal yet. `banyan direction chat {}` starts an orchestrator.\n", name);
  }
  Reply staff = members_report(members, waiting);

  // A direction's own card has its goal.
  if (team.direction_id.empty() && !ledgers.goal.empty()) reply.text += printable("  goal: " + ledgers.goal + '\n');
  reply.text += printable(ledgers_text(ledgers, member_labels(ledgers, members)) + leader.text + staff.text +
                          (waits.empty() ? "" : "Waiting for you\n" + waits));
  json::object& data = reply.data.as_object();
  data["goal"] = ledgers.goal;
  data["ledgers"] = ledgers_json(ledgers, members);
  data["orchestrator"] = std::move(leader.data);
  data["members"] = std::move(staff.data);
  data["waiting"] = inbox.data;
}

}  // namespace banyan
