#include "team/team_store.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "store/database.h"

namespace banyan {
namespace {

Columns orchestrator_columns(Orchestrator& leader) {
  return {{"workspace", leader.team.workspace_id},
          {"direction", leader.team.direction_id},
          {"session", leader.session},
          {"approval", leader.approval},
          {"stopped", leader.stopped},
          {"automatic_turns", leader.automatic_turns},
          {"waits_because", leader.waits_because}};
}

Columns member_columns(Member& member) {
  return {{"session", member.session},
          {"workspace", member.team.workspace_id},
          {"direction", member.team.direction_id},
          {"parent", member.parent},
          {"role", member.role},
          {"task", member.task},
          {"agent", member.agent},
          {"approval", member.approval},
          {"writes", member.writes},
          {"depth", member.depth},
          {"state", member.state},
          {"result", member.result},
          {"reported", member.reported},
          {"started_at", member.started_at},
          {"ended_at", member.ended_at}};
}

Columns team_message_columns(TeamMessage& message) { return {{"seq", message.seq}, {"text", message.text}}; }

}  // namespace

std::optional<Orchestrator> TeamStore::orchestrator(const TeamKey& team) const {
  return first_of(database_.select(orchestrator_columns, "orchestrators WHERE workspace = ? AND direction = ?",
                                   {team.workspace_id, team.direction_id}));
}

std::vector<Orchestrator> TeamStore::orchestrators() const {
  return database_.select(orchestrator_columns, "orchestrators");
}

bool TeamStore::is_orchestrator(const SessionRecord& record) const {
  return database_.value<bool>("SELECT 1 FROM orchestrators WHERE session = ?", {record.id});
}

std::vector<Member> TeamStore::members(const TeamKey& team) const {
  return database_.select(member_columns, "members WHERE workspace = ? AND direction = ? ORDER BY rowid",
                          {team.workspace_id, team.direction_id});
}

std::vector<Member> TeamStore::members_of(const std::string& parent) const {
  return database_.select(member_columns, "members WHERE parent = ? ORDER BY rowid", {parent});
}

std::optional<Member> TeamStore::member(const std::string& session) const {
  return first_of(database_.select(member_columns, "members WHERE session = ?", {session}));
}

Member TeamStore::own_member(const std::string& parent, const std::string& name) const {
  const auto found = database_.select(
      member_columns, "members WHERE parent = ? AND ? IN (session, role) ORDER BY rowid", {parent, name});
  if (!found.empty()) return found.back();
  std::vector<std::string> roles;
  for (const Member& member : members_of(parent)) roles.push_back(member.role);
  throw Error(ErrorKind::not_found, fmt::format("you have no member named {}", printable(utf8_prefix(name, 100))),
              roles.empty() ? "member_start starts one." : fmt::format("Yours are {}.", join(roles, ", ")));
}

std::vector<TeamMessage> TeamStore::messages(const std::string& session) const {
  return database_.select(team_message_columns, "team_messages WHERE session = ? ORDER BY seq", {session});
}

void TeamStore::save(const Orchestrator& orchestrator) {
  database_.write("INSERT INTO orchestrators", orchestrator_columns, orchestrator, {},
                  "ON CONFLICT (workspace, direction) DO UPDATE SET session = :session, approval = :approval, stopped "
                  "= :stopped, automatic_turns = :automatic_turns, waits_because = :waits_because");
}

void TeamStore::save(const Member& member) {
  database_.write("INSERT INTO members", member_columns, member, {},
                  "ON CONFLICT (session) DO UPDATE SET state = :state, result = :result, reported = :reported, "
                  "ended_at = :ended_at");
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
