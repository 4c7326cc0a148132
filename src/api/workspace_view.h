#pragma once

#include "api/operation.h"
#include "workspace/workspace.h"

namespace banyan {

/// A workspace as every command that shows or changes one prints it.
Reply workspace_reply(const Workspace& workspace);

}  // namespace banyan
