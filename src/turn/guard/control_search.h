#pragma once

#include "base/time.h"
#include "turn/guard/control.h"

namespace banyan {

class SessionScope;

/// The controls that lie in a session's writable roots, or in the git directories of their repositories.
///
/// Nothing watches a rebuildable folder, and packages bring their authors' settings along. So those are searched only
/// for repositories, and only along the folders that have changed since `changed_since`, if that is given.
Controls find_controls(const SessionScope& session, Timestamp changed_since = 0);

/// Whether the entry itself was made, written or moved since then.
bool has_changed_since(const fs::path& path, Timestamp time);

/// Whether git, or a hook manager on git's behalf, would run a new entry of this name in a folder of hooks.
bool is_hook_name(std::string_view name);

}  // namespace banyan
