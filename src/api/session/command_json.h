#pragma once

#include "base/json.h"
#include "os/process.h"

namespace banyan {

/// A command for a client to start. Its extra descriptors, which must be files, travel as their content.
json::value command_to_json(const Command& command);
Command command_from_json(const json::value& message);

}  // namespace banyan
