#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "os/caller.h"
#include "session/record.h"
#include "workspace/workspaces.h"

// How the world has moved away from a session's frozen scope. Worked out anew each time, so a session heals by itself.
namespace banyan {

/// Why the session must refuse all work, with the remedy; nothing if it is fresh.
std::optional<Error> staleness(const SessionRecord& record, Database& database);

/// A sentence for each way in which today's workspace differs from the snapshot.
std::vector<std::string> workspace_differences(const SessionRecord& record, Workspaces& workspaces,
                                               const Caller& caller);

}  // namespace banyan
