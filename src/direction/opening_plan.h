#pragma once

#include "direction/direction.h"
#include "sandbox/sandbox.h"
#include "workspace/workspace.h"

namespace banyan {

struct OpeningRequest {
  std::string name;
  std::string goal;
  std::string branch;             // the user's, to work on directly; empty for a new one
  std::vector<std::string> only;  // names of roots; none stands for all that are writable
  bool with_dependencies = true;
};

struct OpeningPlan {
  Direction direction;  // without its port and its worktrees' git directories. Outer worktrees come before nested ones
  std::vector<std::string> notices;
  bool with_dependencies = true;
};

/// Changes nothing, and refuses whatever can be known to fail. `policy` is that of a mainline session.
OpeningPlan plan_opening(const Workspace& workspace, const OpeningRequest& request, const SandboxPolicy& policy);

}  // namespace banyan
