#pragma once

#include "api/session/inbox.h"
#include "api/team/ledger_view.h"

namespace banyan {

struct Workspace;

/// `waiting` is for the user.
BOOST_DEFINE_ENUM_CLASS(OrchestratorState, working, waiting, stopped, idle);

struct ShownOrchestrator {
  std::string session;
  std::string agent;
  Approval approve = Approval::ask;
  OrchestratorState state = OrchestratorState::idle;
  std::string needs_user;  // why it cannot go on
  std::string last_words;
};
BOOST_DESCRIBE_STRUCT(ShownOrchestrator, (), (session, agent, approve, state, needs_user, last_words));

struct ShownMember : Member {
  bool waits_for_user = false;

  Approval approve() const { return approval; }
  IsoTime started_at() const { return {Member::started_at}; }
  std::optional<IsoTime> ended_at() const {
    return Member::ended_at == 0 ? std::nullopt : std::optional(IsoTime{Member::ended_at});
  }
};
BOOST_DESCRIBE_STRUCT(ShownMember, (),
                      (session, role, parent, depth, agent, approve, writes, task, state, waits_for_user, result,
                       started_at, ended_at));

/// A direction's ledgers, its orchestrator, its members and what waits for the user.
struct TeamReport {
  std::string direction;
  std::string goal;
  ShownLedgers ledgers;
  std::optional<ShownOrchestrator> orchestrator;
  std::vector<ShownMember> members;
  std::vector<InboxItem> waiting;
};
BOOST_DESCRIBE_STRUCT(TeamReport, (), (goal, ledgers, orchestrator, members, waiting));

TeamReport team_report(Request& request, const Workspace& workspace, const std::string& direction);
std::string team_report_text(const TeamReport& report);

}  // namespace banyan
