#pragma once

#include "repository/commit_set.h"

namespace banyan {

class Request;

/// Has an agent word one message for these commits, in a session that can write nothing and is deleted afterwards.
/// Acts on the argument `agent`.
std::string draft_commit_message(Request& request, const SessionScope& session, const std::vector<PlannedCommit>& plan);

}  // namespace banyan
