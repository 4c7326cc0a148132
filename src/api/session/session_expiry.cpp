#include "api/session/session_expiry.h"

#include <algorithm>

#include "chat/chat_record.h"
#include "chat/transcript.h"
#include "governance/change_log.h"
#include "governance/lineage.h"
#include "governance/submissions.h"
#include "session/sessions.h"
#include "team/team_store.h"
#include "turn/retention.h"
#include "turn/turn_log.h"

namespace banyan {
namespace {

bool has_turn_to_take_back(const TurnLog& turns, const std::string& session) {
  return std::ranges::any_of(turns.ids_of_session(session), [&](std::int64_t id) {
    const auto turn = turns.find(id);
    return turn && turn->has_changes();
  });
}

bool is_session_needed(const Services& services, const std::string& id) {
  Database& database = services.database;
  const TeamStore teams(database);
  return Transcript(database, id).last_seq() > 0 || !load_chat_record(database, id).agent.empty() ||
         !links_of(database, {id}).empty() || ChangeLog(database).mentions(id) ||
         has_turn_to_take_back(services.sessions.host().turns, id) || !Submissions(database).current(id).empty() ||
         teams.member(id) || teams.is_orchestrator(stored_session(database, id).value());
}

}  // namespace

bool expire_some_sessions(const Services& services, Timestamp time) {
  std::set<std::string> with_cut_off_turns;
  for (const TurnRecord& turn : services.sessions.host().turns.abandoned()) with_cut_off_turns.insert(turn.session.id);
  const auto expire = [&](SessionKind kind, Timestamp days) {
    return services.sessions.expire_some(kind, time - (days * milliseconds_a_day), [&](const std::string& id) {
      return with_cut_off_turns.contains(id) || is_session_needed(services, id);
    });
  };
  // Someone may have noted the id of one from `session new`.
  return expire(SessionKind::run, 7) || expire(SessionKind::mcp, 7) || expire(SessionKind::tool, 7) ||
         expire(SessionKind::chat, 7) || expire(SessionKind::dev, 1) || expire(SessionKind::new_, 30);
}

}  // namespace banyan
