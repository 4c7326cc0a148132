#pragma once

#include "session/session_scope.h"

namespace banyan {

/// What `sandbox.hide` names in the session's roots by now, in rebuildable folders too. Null if it has no pattern.
/// Throws rather than miss a file.
std::shared_ptr<const HiddenFiles> find_hidden_files(const SessionScope& session);

}  // namespace banyan
