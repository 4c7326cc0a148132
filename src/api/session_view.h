#pragma once

#include "base/json.h"
#include "session/record.h"

namespace banyan {

json::object root_json(const Scope& scope, const Root& root);

/// The snapshot, as `--json` prints it.
json::object session_json(const SessionRecord& record);

}  // namespace banyan
