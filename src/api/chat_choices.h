#pragma once

#include "api/request.h"
#include "session/permissions.h"

namespace banyan {

/// The one asked for, the session's own, the one in the settings, the one used last, or the first that is installed.
std::optional<AgentProfile> choose_agent(Request& request, const Session& session);

PermissionPolicy permission_policy(Approval approval, bool attended);

}  // namespace banyan
