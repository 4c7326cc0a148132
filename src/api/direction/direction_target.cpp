#include "api/direction/direction_target.h"

#include "api/request.h"
#include "direction/opening.h"
#include "session/scope_builder.h"
#include "session/sessions.h"

namespace banyan {
namespace {

bool wants_sandbox(const Request& request) { return !request.arguments<NoSandboxArgument>().no_sandbox; }

SessionScope side_session(Services& services, const Workspace& workspace, const Direction* direction,
                          const Caller& caller, bool sandboxed) {
  ScopeBuilder builder(services.database, caller, [](const std::string&) {});
  builder.use_workspace(workspace, workspace.primary_id);
  if (direction != nullptr) builder.enter(*direction);
  return {services.sessions.host(), builder.finish(SessionKind::tool, sandboxed), caller};
}

}  // namespace

DirectionTarget target_of(Request& request, const Workspace& workspace, Direction direction) {
  return target_of(request.services(), workspace, std::move(direction), request.caller(), wants_sandbox(request));
}

DirectionTarget target_of(Services& services, const Workspace& workspace, Direction direction, const Caller& caller,
                          bool sandboxed) {
  auto inside = side_session(services, workspace, &direction, caller, sandboxed);
  return {workspace, std::move(direction), side_session(services, workspace, nullptr, caller, sandboxed),
          std::move(inside)};
}

SessionScope mainline_session(Request& request, const Workspace& workspace) {
  return side_session(request.services(), workspace, nullptr, request.caller(), wants_sandbox(request));
}

SandboxPolicy mainline_policy(Request& request, const Workspace& workspace) {
  return mainline_policy(request.services(), workspace, request.caller(), wants_sandbox(request));
}

SandboxPolicy mainline_policy(Services& services, const Workspace& workspace, const Caller& caller, bool sandboxed) {
  SandboxPolicy policy;
  policy.caller = caller;
  policy.directories = services.directories;
  policy.settings = Settings::of_user(services.directories, workspace.name);
  policy.enabled = sandboxed;
  policy.untrusted = Directions(services.database).written_by_sessions(&workspace);
  policy.git.views = &services.sessions.host().git_views;
  policy.residents = services.sessions.host().residents;
  return policy;
}

DirectionHost direction_host(Services& services) {
  return {services.database, services.direction_locks, services.tables, services.spares, services.trash};
}

void note_use_of_directions(Request& request, const Workspace& workspace, SpareKeeper::Use use) {
  if (request.bound()) return;
  request.services().spare_keeper.note_use(workspace, {workspace.id, request.caller(), wants_sandbox(request)}, use);
}

void settle_directions(Request& request, const Workspace& workspace) {
  clear_interrupted_directions(
      direction_host(request.services()), workspace, [&] { return mainline_policy(request, workspace); },
      request.notifier());
  note_use_of_directions(request, workspace, SpareKeeper::Use::looked);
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
