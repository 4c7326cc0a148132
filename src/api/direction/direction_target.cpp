#include "api/direction/direction_target.h"

#include "api/request.h"
#include "direction/opening.h"
#include "session/scope_builder.h"
#include "session/sessions.h"

namespace banyan {
namespace {

SessionScope side_session(Request& request, const Workspace& workspace, const Direction* direction) {
  ScopeBuilder builder(request.services().database, request.caller(), [](const std::string&) {});
  builder.use_workspace(workspace, workspace.primary_id);
  if (direction != nullptr) builder.enter(*direction);
  const bool sandboxed = !request.arguments<NoSandboxArgument>().no_sandbox;
  return {request.services().sessions.host(), builder.finish(SessionKind::tool, sandboxed), request.caller()};
}

}  // namespace

DirectionTarget target_of(Request& request, const Workspace& workspace, Direction direction) {
  auto inside = side_session(request, workspace, &direction);
  return {workspace, std::move(direction), side_session(request, workspace, nullptr), std::move(inside)};
}

SessionScope mainline_session(Request& request, const Workspace& workspace) {
  return side_session(request, workspace, nullptr);
}

SandboxPolicy mainline_policy(Request& request, const Workspace& workspace) {
  const Directories& directories = request.services().directories;
  SandboxPolicy policy;
  policy.caller = request.caller();
  policy.directories = directories;
  policy.settings = Settings::of_user(directories, workspace.name);
  policy.enabled = !request.arguments<NoSandboxArgument>().no_sandbox;
  policy.untrusted = Directions(request.services().database).written_by_sessions(&workspace);
  policy.git.views = &request.services().sessions.host().git_views;
  return policy;
}

void settle_directions(Request& request, const Workspace& workspace) {
  clear_interrupted_directions(
      request.services().database, request.services().direction_locks, workspace,
      [&] { return mainline_policy(request, workspace); }, request.notifier());
}

Workspace settled_workspace(Request& request) {
  Workspace workspace = request.workspace();
  settle_directions(request, workspace);
  return workspace;
}

std::string direction_id_named(Request& request, const Workspace& workspace, const std::string& name) {
  return name == mainline_name ? "" : Directions(request.services().database).named(workspace, name).id;
}

DirectionTarget named_target(Request& request, const std::string& name) {
  const Workspace workspace = settled_workspace(request);
  return target_of(request, workspace, Directions(request.services().database).named(workspace, name));
}

}  // namespace banyan
