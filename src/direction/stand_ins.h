#pragma once

#include <string>
#include <vector>

#include "direction/direction.h"
#include "sandbox/sandbox.h"
#include "workspace/workspace.h"

namespace banyan {

/// Puts a link in the direction's directory for each root that it has no copy of, so that relative paths between
/// roots resolve. Those that are there stay. Returns a sentence for each root that can have none.
std::vector<std::string> link_uncopied_roots(const Direction& direction, const Workspace& workspace,
                                             const SandboxPolicy& policy);

}  // namespace banyan
