#pragma once

#include <functional>

#include "api/direction/direction_target.h"
#include "api/request.h"
#include "direction/stand_ins.h"
#include "direction/workspace_changes.h"
#include "roots/managed_note.h"

namespace banyan {

/// Every change to the saved workspaces goes through here, so that the managed notes follow it.
inline void change_workspaces(Request& request, const std::function<void(Workspaces&)>& change,
                              const std::string& refresh_workspace_id = {}) {
  Services& services = request.services();
  services.notes.change([&] { change(services.workspaces); }, request.caller(), request.notifier(),
                        refresh_workspace_id);
}

/// Changes the request's workspace and returns it.
inline Workspace change_workspace(Request& request, const std::function<void(Workspace&)>& change) {
  Workspace workspace = request.workspace();
  const std::string id = workspace.id;
  Directions directions(request.services().database);
  const auto update = [&](Workspaces& workspaces) {
    const Workspace before = workspace;
    workspace = workspaces.update(id, change);
    follow_workspace_change(directions, before, workspace);
  };
  change_workspaces(request, update, id);
  for (const Direction& direction : directions.of_workspace(id)) {
    if (direction.state != DirectionState::ready) continue;
    for (const std::string& gap : link_uncopied_roots(direction, workspace, mainline_policy(request, workspace)))
      request.notice(gap);
  }
  return workspace;
}

}  // namespace banyan
