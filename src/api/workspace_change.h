#pragma once

#include <functional>

#include "api/request.h"
#include "session/managed_note.h"

namespace banyan {

/// Every change to the saved workspaces goes through here, so that the managed notes follow it.
inline void change_workspaces(Request& request, const std::function<void(Workspaces&)>& change,
                              const std::string& refresh_workspace_id = {}) {
  Services& services = request.services();
  change_with_notes(
      services.database, services.directories, request.caller(), request.notifier(),
      [&] { change(services.workspaces); }, refresh_workspace_id);
}

/// Changes the request's workspace and returns it.
inline Workspace change_workspace(Request& request, const std::function<void(Workspace&)>& change) {
  Workspace workspace = request.workspace();
  const std::string id = workspace.id;
  change_workspaces(request, [&](Workspaces& workspaces) { workspace = workspaces.update(id, change); }, id);
  return workspace;
}

}  // namespace banyan
