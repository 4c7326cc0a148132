#pragma once

#include <optional>

#include "git/trace.h"
#include "session/session.h"

// Nothing in a repository says who made a commit or a branch, since an agent uses the user's name. But each git in a
// session's sandbox notes when it runs, and what was written while none did is someone else's.
namespace banyan {

/// Nothing if that is not known, as without a sandbox.
std::optional<std::vector<GitRun>> git_runs_of(const SessionScope& session);

/// For a git that Banyan has run for the session until just now.
void note_git_run(const SessionScope& session, Timestamp started);

}  // namespace banyan
