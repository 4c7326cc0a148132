#pragma once

#include "base/json.h"
#include "session/record.h"

namespace banyan {

struct Services;

json::object root_json(const Scope& scope, const Root& root);

/// The snapshot, as `--json` prints it.
json::object session_json(const SessionRecord& record);

/// Adds what tells a chat from others in a list: `title`, `agent`, and its `role` in a team.
void add_chat_summary(const Services& services, const SessionRecord& record, json::object& session);

}  // namespace banyan
