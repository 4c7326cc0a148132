#pragma once

#include <optional>
#include <string>
#include <vector>

#include "agent/profile.h"
#include "session/record.h"

namespace banyan {

class Database;
struct SqlValue;

/// Names a direction, or a workspace's mainline.
struct TeamKey {
  std::string workspace_id;
  std::string direction_id;  // empty for the mainline
};

inline TeamKey team_of(const SessionRecord& record) { return {record.workspace_id, record.direction_id}; }

struct Orchestrator {
  TeamKey team;
  std::string session;
  Approval approval = Approval::ask;  // that of the user's last prompt, and so of the turns that Banyan begins
  bool stopped = false;               // by the user: nothing wakes it
  std::int64_t automatic_turns = 0;   // of the whole team, since the user last spoke
  std::string waits_because;          // why it cannot go on without the user; else empty
};

BOOST_DEFINE_ENUM_CLASS(MemberState, working, done, failed, cancelled, interrupted);

struct Member {
  std::string session;
  TeamKey team;
  std::string parent;  // the session that started it
  std::string role;
  std::string task;
  std::string agent;
  Approval approval = Approval::ask;
  std::string writes;  // the names of its writable roots; empty if it only reads
  int depth = 1;       // 1 under the orchestrator
  MemberState state = MemberState::working;
  std::string result;     // its last words, or why it ended
  bool reported = false;  // its parent has the result
  Timestamp started_at = 0;
  Timestamp ended_at = 0;
};

struct TeamMessage {
  std::int64_t seq = 0;
  std::string text;
};

/// Orchestrators, members and undelivered messages, as stored. Anyone may read; changes go through `Teams`.
class TeamStore {
 public:
  explicit TeamStore(Database& database) : database_(database) {}

  std::optional<Orchestrator> orchestrator(const TeamKey& team) const;
  std::vector<Orchestrator> orchestrators() const;
  bool is_orchestrator(const SessionRecord& record) const;

  /// The oldest first, at all depths.
  std::vector<Member> members(const TeamKey& team) const;
  std::vector<Member> members_of(const std::string& parent) const;
  std::optional<Member> member(const std::string& session) const;
  /// One of the parent's own, by its session or as the latest in a role. Throws if there is none.
  Member own_member(const std::string& parent, const std::string& name) const;

  std::vector<TeamMessage> messages(const std::string& session) const;

  void save(const Orchestrator& orchestrator);
  void save(const Member& member);
  void add_message(const std::string& session, const std::string& text);
  void drop_messages(const std::string& session, std::int64_t through = INT64_MAX);
  /// Gives one session's members and messages to another.
  void hand_over(const std::string& from, const std::string& to);

 private:
  Database& database_;
};

}  // namespace banyan
