#include "session/drift.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/shell.h"
#include "base/text.h"
#include "direction/directions.h"
#include "git/work_tree.h"
#include "roots/workspace_file.h"

namespace banyan {
namespace {

const fs::path& saved_path(const Root& root) { return root.mainline_path.empty() ? root.path : root.mainline_path; }

/// In a direction, the folder of a bare repository and its worktrees is a copy of one of those.
bool is_where_it_was(const Root& root, const fs::path& today) {
  if (today == saved_path(root)) return true;
  const auto repository = is_within(root.mainline_path, today) ? repository_at(today) : std::nullopt;
  return repository && is_bare(*repository);
}

Error stale(const SessionRecord& record, const std::string& cause, const std::string& undo) {
  return {ErrorKind::refused, fmt::format("session {} is stale: {}", record.id, cause),
          fmt::format("{}, or go on under today's workspace with `banyan session fork -s {}`.", undo, record.id)};
}

std::optional<Error> project_staleness(const SessionRecord& record, const Root& root, const Workspace& workspace) {
  const Project* project = workspace.project_with_id(root.project_id);
  if (project == nullptr) {
    return stale(record, fmt::format("its project {} was removed from {}", root.name, workspace.name),
                 fmt::format("Add it again with `banyan project add {} -w {}`", shell_word(saved_path(root).string()),
                             shell_word(workspace.name)));
  }
  if (!is_where_it_was(root, project->path)) {
    return stale(record,
                 fmt::format("its project {} was relocated from {} to {}", root.name, saved_path(root).string(),
                             project->path.string()),
                 fmt::format("Put it back with `banyan project relocate {} {} -w {}`", shell_word(project->name),
                             shell_word(saved_path(root).string()), shell_word(workspace.name)));
  }
  return std::nullopt;
}

void compare_root(const Root& root, const SavedRoot* today, bool writes_less, std::vector<std::string>& differences) {
  if (today == nullptr) return differences.push_back(root.name + " was removed");
  if (today->name != root.name) differences.push_back(fmt::format("{} was renamed to {}", root.name, today->name));
  if (!is_where_it_was(root, today->path)) {
    differences.push_back(fmt::format("{} was relocated to {}", root.name, today->path.string()));
  }
  if (today->writable != root.writable && (root.writable || !writes_less)) {
    differences.push_back(fmt::format("{} is {}", root.name, today->writable ? "read-write" : "read-only"));
  }
}

}  // namespace

std::optional<Error> staleness(const SessionRecord& record, Database& database) {
  const auto workspace = record.workspace_id.empty() ? std::nullopt : Workspaces(database).with_id(record.workspace_id);
  if (!record.workspace_id.empty() && !workspace) {
    return Error(ErrorKind::refused,
                 fmt::format("session {} is stale: its workspace {} was deleted", record.id, record.workspace_name),
                 fmt::format("Go on in another with `banyan session fork -s {} -w NAME`.", record.id));
  }
  if (!record.direction_id.empty()) {
    const auto direction = Directions(database).with_id(record.direction_id);
    if (!direction || direction->state == DirectionState::removing) {
      return Error(ErrorKind::refused,
                   fmt::format("session {} is stale: its direction {} was removed", record.id, record.direction_name),
                   fmt::format("Go on in another with `banyan session fork -s {} -d NAME`, or `-d {}`.", record.id,
                               mainline_name));
    }
  }
  for (const Root& root : record.scope.roots) {
    if (workspace && root.kind == RootKind::project) {
      if (auto cause = project_staleness(record, root, *workspace)) return cause;
    }
    if (!directory_stands(root.path)) {
      return stale(record, fmt::format("its root {} is no longer at {}", root.name, root.path.string()),
                   "Put the directory back");
    }
    if (const auto holder = root.mainline_path.empty() ? Directions(database).holding(root.path) : std::nullopt;
        holder && holder->id != record.direction_id) {
      return stale(record, fmt::format("its root {} belongs to the direction {}", root.name, holder->name),
                   "Take it out of the workspace and start a new session");
    }
  }
  if (!record.scope.boundary.empty() && !directory_stands(record.scope.boundary)) {
    return stale(record, "its boundary is no longer at " + record.scope.boundary.string(), "Put the directory back");
  }
  return std::nullopt;
}

std::vector<std::string> workspace_differences(const SessionRecord& record, Workspaces& workspaces,
                                               const Caller& caller) {
  if (record.workspace_id.empty() && record.workspace_file.empty()) return {};
  std::optional<Workspace> workspace;
  try {
    workspace = record.workspace_file.empty()
                    ? workspaces.with_id(record.workspace_id)
                    : load_workspace_file(record.workspace_file, workspaces, caller, [](const std::string&) {});
  } catch (const Error& cause) {
    return {cause.what()};
  }
  if (!workspace) return {"the workspace was deleted"};

  std::vector<std::string> differences;
  if (workspace->name != record.workspace_name)
    differences.push_back("the workspace was renamed to " + workspace->name);
  std::vector<std::string> order_then;
  for (const Root& root : record.scope.roots) {
    if (root.kind == RootKind::added || root.kind == RootKind::repository) continue;
    const SavedRoot* today = workspace->root_with_id(root.project_id);
    // A direction leaves read-only what it has no copy of, and a member's scope all but its own project.
    compare_root(root, today, !record.direction_id.empty() || record.narrowed, differences);
    if (today != nullptr) order_then.push_back(today->name);
  }
  std::vector<std::string> order_now;
  for (const SavedRoot* root : workspace->roots()) {
    if (std::ranges::find(order_then, root->name) != order_then.end()) {
      order_now.push_back(root->name);
    } else {
      differences.push_back(
          fmt::format("{} ({}) is in the workspace and not in this session", root->name, root->path.string()));
    }
  }
  if (order_now != order_then) differences.push_back("the order is " + join(order_now, ", "));
  if (!record.narrowed && workspace->primary_id != record.scope.primary().project_id) {
    differences.push_back("the primary project is " + workspace->primary().name);
  }
  return differences;
}

}  // namespace banyan
