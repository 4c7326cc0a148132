#pragma once

#include "chat/fork.h"
#include "team/team_store.h"

namespace banyan {

/// Finds the session in which someone talks to a direction's orchestrator. `Teams::appoint` stores a draft.
struct OrchestratorOpening {
  Sessions& sessions;
  const Caller& caller;
  ScopeBuilder::Warn notify;
  ScopeChoice choice;  // it names both the workspace and the direction

  std::shared_ptr<Session> draft() const;

  /// The orchestrator's own session, or the draft of a fork. Without `fork` the user is offered one if the workspace
  /// has changed, and `agrees` puts the question.
  std::shared_ptr<Session> reopen(const Orchestrator& known, bool fork,
                                  const std::function<bool(const std::string&)>& agrees) const;
};

}  // namespace banyan
