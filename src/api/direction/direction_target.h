#pragma once

#include <memory>

#include "api/arguments.h"
#include "api/direction/spare_keeper.h"
#include "direction/direction.h"
#include "direction/direction_host.h"
#include "session/session.h"
#include "workspace/workspace.h"

namespace banyan {

class Request;

/// The functions below act on it.
struct NoSandboxArgument {
  BANYAN_OPTION(bool, no_sandbox, "Leave the session's processes unconfined");
};
BOOST_DESCRIBE_STRUCT(NoSandboxArgument, (), (no_sandbox));

struct NamedDirection {
  BANYAN_POSITIONAL(std::string, name, "The direction", .names = "direction");
};
BOOST_DESCRIBE_STRUCT(NamedDirection, (), (name));

struct DirectionAndSandbox : NamedDirection {
  NoSandboxArgument sandbox;
};
BOOST_DESCRIBE_STRUCT(DirectionAndSandbox, (NamedDirection), (sandbox));

/// A direction that a command acts on, with the scope of each side. Code that an agent wrote in the
/// direction may run under `inside`, never under `mainline`.
struct DirectionTarget {
  Workspace workspace;
  Direction direction;
  SessionScope mainline;
  SessionScope inside;
};

/// Whatever its state, and even if a worktree has gone.
DirectionTarget target_of(Request& request, const Workspace& workspace, Direction direction);
DirectionTarget target_of(Services& services, const Workspace& workspace, Direction direction, const Caller& caller,
                          bool sandboxed);

SessionScope mainline_session(Request& request, const Workspace& workspace);

/// What a mainline session has besides its roots, so that it can be had even when a project is missing.
SandboxPolicy mainline_policy(Request& request, const Workspace& workspace);
SandboxPolicy mainline_policy(Services& services, const Workspace& workspace, const Caller& caller, bool sandboxed);

DirectionHost direction_host(Services& services);

/// Tells the keeper of spares.
void note_use_of_directions(Request& request, const Workspace& workspace, SpareKeeper::Use use);

/// Deletes what a crash left of the directions that were being opened or removed.
void settle_directions(Request& request, const Workspace& workspace);

/// The request's workspace, after `settle_directions`.
Workspace settled_workspace(Request& request);

/// Empty for the mainline. Throws if there is none of that name.
std::string direction_id_named(Request& request, const Workspace& workspace, const std::string& name);

DirectionTarget named_target(Request& request, const std::string& name);

}  // namespace banyan
