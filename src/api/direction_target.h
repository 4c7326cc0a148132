#pragma once

#include <memory>

#include "direction/direction.h"
#include "workspace/workspace.h"

namespace banyan {

class Request;
class Session;

/// A direction that a command acts on, with an unsaved session on each side of it. Code that an agent wrote in the
/// direction may run under `inside`, never under `mainline`.
struct DirectionTarget {
  Workspace workspace;
  Direction direction;
  std::shared_ptr<Session> mainline;
  std::shared_ptr<Session> inside;
};

/// Whatever its state, and even if a worktree has gone.
DirectionTarget target_of(Request& request, const Workspace& workspace, Direction direction);

/// The one that the argument `name` names.
DirectionTarget named_target(Request& request);

}  // namespace banyan
