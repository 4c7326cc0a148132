#pragma once

#include "os/root_locks.h"
#include "roots/managed_note.h"
#include "workspace/workspaces.h"

namespace banyan {

/// Makes every change to the saved workspaces, so that the directions and the managed notes follow it. All that could
/// refuse a change is looked at first, and then it is stored in one transaction. The daemon has one.
class WorkspaceEditor {
 public:
  WorkspaceEditor(Database& database, ManagedNotes& notes) : database_(database), notes_(notes) {}

  /// `edit` is given nothing for an id that is new, and leaves nothing to delete the workspace.
  std::optional<Workspace> change(const std::string& id, const std::function<void(std::optional<Workspace>&)>& edit,
                                  const Caller& caller, const ManagedNotes::Warn& warn);

  /// It concerns no file.
  Workspace rename(const std::string& id, const std::string& name);

 private:
  Database& database_;
  ManagedNotes& notes_;
  Workspaces workspaces_{database_};
  RootLocks ids_;       // as "/ID"
  RootLocks projects_;  // workspaces that share a project share its note
};

/// For one that an edit cannot do without.
Workspace& still_saved(std::optional<Workspace>& workspace);

}  // namespace banyan
