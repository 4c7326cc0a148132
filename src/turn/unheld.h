#pragma once

#include "session/session.h"

// What no checkpoint can hold is read-only to a session, unless the user has lifted that.
namespace banyan {

/// As of the latest checkpoint. None while the session has no sandbox or takes no checkpoints.
std::vector<fs::path> protected_paths(const SessionScope& session);

/// For a process of an agent or a user. Banyan's own git replaces only what a commit holds.
void protect_unheld(SandboxPolicy& policy, const SessionScope& session);

/// What becomes of those paths, with the command that lifts it. Empty if there are none.
std::string protection_notice(const SessionScope& session);

/// With all beneath it, for every session from now on.
void set_protected(Database& database, const fs::path& path, bool is_protected);

}  // namespace banyan
