#pragma once

#include <stop_token>

#include "checkpoint/checkpoint.h"
#include "session/session.h"

namespace banyan {

/// For each change, its part of a patch in git's format; empty if that format cannot express it, as with an empty
/// directory. With `name_roots`, each path begins with its root's name.
///
/// Git writes it, in a scratch repository that has no settings and no attributes. So `git apply` is sure to take it,
/// and nothing that a project configures has a say.
std::vector<std::string> patches_for(const SessionScope& session, const std::vector<FileChange>& changes,
                                     bool name_roots, const std::stop_token& stop);

}  // namespace banyan
