#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "agent/launch.h"
#include "session/session.h"

namespace banyan {

/// What a chat's agent gets to see: the session or, if the agent cannot be given the other roots, a view of it
/// with the primary project alone. Its sandbox, tools and briefing all come from that one, so they cannot disagree.
class AgentReach {
 public:
  explicit AgentReach(Session& session) : session_(session) {}

  Session& whole() const { return session_; }
  Session& primary_alone();

  /// Whether `primary_alone` leaves anything out.
  bool has_other_roots() const;

  bool busy() const;
  void stop();

 private:
  std::shared_ptr<Session> narrowed() const;

  Session& session_;
  mutable std::mutex mutex_;
  std::shared_ptr<Session> narrowed_;
};

/// How the agent would start in the session's primary project.
AgentLaunch plan_chat_launch(const AgentProfile& profile, const SessionScope& session, Approval approval,
                             std::vector<McpServerCommand> servers = {});

/// The directories beside the primary project that an agent is told it may work in.
std::vector<std::string> additional_directories(const Scope& scope);

}  // namespace banyan
