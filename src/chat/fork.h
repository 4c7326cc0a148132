#pragma once

#include "session/scope_builder.h"
#include "session/sessions.h"

namespace banyan {

/// What the user asks of a new session's scope.
struct ScopeChoice {
  std::string workspace;
  std::string direction;
  std::vector<std::string> add_dir;  // as typed
  bool no_sandbox = false;
};

/// What a fork would be under today's workspace. An empty workspace or direction keeps the earlier session's.
SessionRecord plan_fork(Database& database, const SessionRecord& earlier, const ScopeChoice& choice,
                        const Caller& caller, ScopeBuilder::Warn warn);

/// Stores the fork, with the original's conversation.
void save_fork(Sessions& sessions, Session& original, const std::shared_ptr<Session>& fork);

}  // namespace banyan
