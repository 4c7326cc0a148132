#pragma once

#include "api/request.h"
#include "session/record.h"

namespace banyan {

/// What a fork would be, under today's workspace and the arguments `add_dir` and `no_sandbox`.
/// Empty options keep the earlier session's workspace and direction.
SessionRecord plan_fork(Request& request, const SessionRecord& earlier, const GlobalOptions& options);

/// Stores the fork, with the original's conversation.
void save_fork(Request& request, Session& original, const std::shared_ptr<Session>& fork);

}  // namespace banyan
