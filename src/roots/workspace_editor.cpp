#include "roots/workspace_editor.h"

#include <algorithm>

#include "base/error.h"
#include "direction/workspace_changes.h"
#include "store/database.h"

namespace banyan {

Workspace& still_saved(std::optional<Workspace>& workspace) {
  if (!workspace) throw Error(ErrorKind::not_found, "the workspace has been deleted");
  return *workspace;
}

std::optional<Workspace> WorkspaceEditor::change(const std::string& id,
                                                 const std::function<void(std::optional<Workspace>&)>& edit,
                                                 const Caller& caller, const ManagedNotes::Warn& warn) {
  const auto own = ids_.lock({"/" + id});
  std::optional<Workspace> edited = workspaces_.with_id(id);
  const Workspace before = edited.value_or(Workspace());
  edit(edited);
  if (edited) workspaces_.prepare(*edited);
  const Workspace after = edited.value_or(Workspace());

  Directions directions(database_);
  std::vector<fs::path> paths;
  for (const SavedRoot* root : after.roots()) {
    // Only new places, so that a workspace which has such a root can be rid of it.
    const SavedRoot* old = before.root_with_id(root->id);
    if (old == nullptr || old->path != root->path) directions.refuse_as_root(root->path);
  }
  for (const Workspace* each : {&before, &after})
    std::ranges::transform(each->projects, std::back_inserter(paths), &Project::path);
  const auto shared = projects_.lock(std::move(paths));
  const DirectionMoves moves = plan_direction_moves(directions, before, after);
  const auto write_notes = notes_.plan_change(id, edited, caller, warn);

  reconnect_worktrees(moves);
  database_.transaction([&] {
    edited ? workspaces_.save(after) : workspaces_.remove(id);
    save_direction_moves(directions, moves);
  });
  write_notes();
  return edited;
}

Workspace WorkspaceEditor::rename(const std::string& id, const std::string& name) {
  const auto own = ids_.lock({"/" + id});
  auto stored = workspaces_.with_id(id);
  Workspace& workspace = still_saved(stored);
  workspace.name = name;
  workspaces_.prepare(workspace);
  workspaces_.save(workspace);
  return workspace;
}

}  // namespace banyan
