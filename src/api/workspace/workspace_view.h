#pragma once

#include "api/operation.h"
#include "workspace/workspace.h"

namespace banyan {

/// A workspace as every command that shows or changes one prints it.
Reply workspace_reply(const Workspace& workspace);

/// `workspace_reply`, with the context roots that its manifests suggest.
Reply reply_with_suggestions(Request& request, const Workspace& workspace);

}  // namespace banyan
