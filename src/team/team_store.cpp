#include "team/team_store.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "store/database.h"

namespace banyan {
namespace {

Approval stored_approval(std::string_view name) { return enum_named<Approval>(name).value_or(Approval::ask); }

}  // namespace

std::vector<Orchestrator> TeamStore::select_orchestrators(const std::string& condition,
                                                          const std::vector<SqlValue>& parameters) const {
  std::vector<Orchestrator> found;
  for (const Row& row : database_.query("SELECT * FROM orchestrators WHERE " + condition, parameters)) {
    found.push_back({TeamKey{row.text(0), row.text(1)}, row.text(2), stored_approval(row.text(3)), row.integer(4) != 0,
                     row.integer(5), row.text(6)});
  }
  return found;
}

std::optional<Orchestrator> TeamStore::orchestrator(const TeamKey& team) const {
  const auto found = select_orchestrators("workspace = ? AND direction = ?", {team.workspace_id, team.direction_id});
  return found.empty() ? std::nullopt : std::optional(found.front());
}

std::vector<Orchestrator> TeamStore::orchestrators() const { return select_orchestrators("true", {}); }

bool TeamStore::is_orchestrator(const SessionRecord& record) const {
  return !select_orchestrators("session = ?", {record.id}).empty();
}

std::vector<Member> TeamStore::select_members(const std::string& condition,
                                              const std::vector<SqlValue>& parameters) const {
  std::vector<Member> found;
  for (const Row& row : database_.query("SELECT * FROM members WHERE " + condition + " ORDER BY rowid", parameters)) {
    found.push_back({row.text(0), TeamKey{row.text(1), row.text(2)}, row.text(3), row.text(4), row.text(5), row.text(6),
                     stored_approval(row.text(7)), row.text(8), static_cast<int>(row.integer(9)),
                     enum_named<MemberState>(row.text(10)).value_or(MemberState::failed), row.text(11),
                     row.integer(12) != 0, row.integer(13), row.integer(14)});
  }
  return found;
}

std::vector<Member> TeamStore::members(const TeamKey& team) const {
  return select_members("workspace = ? AND direction = ?", {team.workspace_id, team.direction_id});
}

std::vector<Member> TeamStore::members_of(const std::string& parent) const {
  return select_members("parent = ?", {parent});
}

std::optional<Member> TeamStore::member(const std::string& session) const {
  const auto found = select_members("session = ?", {session});
  return found.empty() ? std::nullopt : std::optional(found.front());
}

Member TeamStore::own_member(const std::string& parent, const std::string& name) const {
  const auto found = select_members("parent = ?1 AND (session = ?2 OR role = ?2)", {parent, name});
  if (!found.empty()) return found.back();
  std::vector<std::string> roles;
  for (const Member& member : members_of(parent)) roles.push_back(member.role);
  throw Error(ErrorKind::not_found, fmt::format("you have no member named {}", printable(utf8_prefix(name, 100))),
              roles.empty() ? "member_start starts one." : fmt::format("Yours are {}.", join(roles, ", ")));
}

std::vector<TeamMessage> TeamStore::messages(const std::string& session) const {
  std::vector<TeamMessage> found;
  for (const Row& row :
       database_.query("SELECT seq, text FROM team_messages WHERE session = ? ORDER BY seq", {session})) {
    found.push_back({row.integer(0), row.text(1)});
  }
  return found;
}

void TeamStore::save(const Orchestrator& orchestrator) {
  database_.execute(
      "INSERT INTO orchestrators VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (workspace, direction) DO UPDATE SET "
      "session = ?3, approval = ?4, stopped = ?5, automatic_turns = ?6, waits_because = ?7",
      {orchestrator.team.workspace_id, orchestrator.team.direction_id, orchestrator.session,
       word_of(orchestrator.approval), orchestrator.stopped, orchestrator.automatic_turns, orchestrator.waits_because});
}

void TeamStore::save(const Member& member) {
  database_.execute(
      "INSERT INTO members VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15) "
      "ON CONFLICT (session) DO UPDATE SET state = ?11, result = ?12, reported = ?13, ended_at = ?15",
      {member.session, member.team.workspace_id, member.team.direction_id, member.parent, member.role, member.task,
       member.agent, word_of(member.approval), member.writes, member.depth, word_of(member.state), member.result,
       member.reported, member.started_at, member.ended_at});
}

void TeamStore::add_message(const std::string& session, const std::string& text) {
  database_.execute("INSERT INTO team_messages (session, text) VALUES (?, ?)", {session, text});
}

void TeamStore::drop_messages(const std::string& session, std::int64_t through) {
  database_.execute("DELETE FROM team_messages WHERE session = ? AND seq <= ?", {session, through});
}

void TeamStore::hand_over(const std::string& from, const std::string& to) {
  database_.execute("UPDATE members SET parent = ? WHERE parent = ?", {to, from});
  database_.execute("UPDATE team_messages SET session = ? WHERE session = ?", {to, from});
}

}  // namespace banyan
