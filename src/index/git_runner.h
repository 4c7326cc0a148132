#pragma once

#include "sandbox/sandbox.h"

namespace banyan {

/// Runs git in the sandbox, where it ignores the files that the user's own git does.
///
/// The sandbox lacks the user's list of rules when a session could have chosen which file that is, as with a config
/// that lies in a project. Showing it anyway lost: it may be a private key, and git runs filters and hooks. So a first
/// git, which runs no program, gets the rules and lists the paths that they match, and the second gets only that list.
ProcessRunner git_runner(SandboxPolicy policy);

}  // namespace banyan
