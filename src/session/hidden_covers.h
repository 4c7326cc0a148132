#pragma once

#include "session/session_scope.h"

namespace banyan {

/// Makes what a sandbox shows in place of the hidden files. `session` and `policy` are those that hide nothing.
///
/// An untracked file becomes an empty one that git ignores. A tracked one becomes one that cannot be read, with the
/// size and the time that git's index has for it, so git takes it for unchanged and never opens it. Marking it in the
/// index lost: the user's own git would then overlook the user's changes to it.
Hiding plan_hiding(const SessionScope& session, const SandboxPolicy& policy, const HiddenFiles& hidden);

}  // namespace banyan
