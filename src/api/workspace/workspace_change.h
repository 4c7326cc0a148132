#pragma once

#include <functional>

#include "api/direction/direction_target.h"
#include "api/request.h"
#include "direction/stand_ins.h"
#include "direction/workspace_changes.h"
#include "roots/workspace_editor.h"

namespace banyan {

/// Changes the request's workspace and returns it.
inline Workspace change_workspace(Request& request, const std::function<void(Workspace&)>& change) {
  const auto edit = [&](std::optional<Workspace>& stored) { change(still_saved(stored)); };
  Workspace workspace =
      request.services().editor.change(request.workspace().id, edit, request.caller(), request.notifier()).value();
  for (const Direction& direction : Directions(request.services().database).of_workspace(workspace.id)) {
    if (direction.state != DirectionState::ready) continue;
    for (const std::string& gap : link_uncopied_roots(direction, workspace, mainline_policy(request, workspace)))
      request.notice(gap);
  }
  note_use_of_directions(request, workspace, SpareKeeper::Use::changed_workspace);
  return workspace;
}

}  // namespace banyan
