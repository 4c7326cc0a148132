#pragma once

#include "sandbox/sandbox.h"
#include "signing/baselines.h"

namespace banyan {

struct TrialCommit {
  std::string description;
  std::string warning;  // of what may well be different in a real repository
};

/// Commits in a scratch repository, in the sandbox, as the user's settings would. Throws the cause if that fails.
TrialCommit try_commit(SandboxPolicy policy, Baselines& baselines, const std::stop_token& stop);

}  // namespace banyan
