#include "session/drift.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace banyan {
namespace {

Error stale(const SessionRecord& record, const std::string& cause, const std::string& undo) {
  return {ErrorKind::refused, fmt::format("session {} is stale: {}", record.id, cause),
          fmt::format("{}, or go on under today's workspace with `banyan session fork -s {}`.", undo, record.id)};
}

std::optional<Error> project_staleness(const SessionRecord& record, const Root& root, const Workspace& workspace) {
  const Project* project = workspace.project_with_id(root.project_id);
  if (project == nullptr) {
    return stale(record, fmt::format("its project {} was removed from {}", root.name, workspace.name),
                 fmt::format("Add it again with `banyan project add {} -w {}`", root.path.string(), workspace.name));
  }
  if (project->path != root.path) {
    return stale(record,
                 fmt::format("its project {} was relocated from {} to {}", root.name, root.path.string(),
                             project->path.string()),
                 fmt::format("Put it back with `banyan project relocate {} {} -w {}`", project->name,
                             root.path.string(), workspace.name));
  }
  return std::nullopt;
}

void compare_project(const Root& root, const Project* project, std::vector<std::string>& differences) {
  if (project == nullptr) return differences.push_back(root.name + " was removed");
  if (project->name != root.name) differences.push_back(fmt::format("{} was renamed to {}", root.name, project->name));
  if (project->path != root.path) {
    differences.push_back(fmt::format("{} was relocated to {}", root.name, project->path.string()));
  }
  if (project->writable != root.writable) {
    differences.push_back(fmt::format("{} is {}", root.name, project->writable ? "read-write" : "read-only"));
  }
}

}  // namespace

std::optional<Error> staleness(const SessionRecord& record, const Workspaces& workspaces) {
  const auto workspace = record.workspace_id.empty() ? std::nullopt : workspaces.with_id(record.workspace_id);
  if (!record.workspace_id.empty() && !workspace) {
    return Error(ErrorKind::refused,
                 fmt::format("session {} is stale: its workspace {} was deleted", record.id, record.workspace_name),
                 fmt::format("Go on in another with `banyan session fork -s {} -w NAME`.", record.id));
  }
  for (const Root& root : record.scope.roots) {
    if (workspace && root.kind == RootKind::project) {
      if (auto cause = project_staleness(record, root, *workspace)) return cause;
    }
    if (!directory_stands(root.path)) {
      return stale(record, fmt::format("its root {} is no longer at {}", root.name, root.path.string()),
                   "Put the directory back");
    }
  }
  if (!record.scope.boundary.empty() && !directory_stands(record.scope.boundary)) {
    return stale(record, "its boundary is no longer at " + record.scope.boundary.string(), "Put the directory back");
  }
  return std::nullopt;
}

std::vector<std::string> workspace_differences(const SessionRecord& record, const Workspaces& workspaces) {
  if (record.workspace_id.empty()) return {};
  const auto workspace = workspaces.with_id(record.workspace_id);
  if (!workspace) return {"the workspace was deleted"};

  std::vector<std::string> differences;
  if (workspace->name != record.workspace_name)
    differences.push_back("the workspace was renamed to " + workspace->name);
  std::vector<std::string> order_then;
  for (const Root& root : record.scope.roots) {
    if (root.kind != RootKind::project) continue;
    const Project* project = workspace->project_with_id(root.project_id);
    compare_project(root, project, differences);
    if (project != nullptr) order_then.push_back(project->name);
  }
  std::vector<std::string> order_now;
  for (const Project& project : workspace->projects) {
    if (std::ranges::find(order_then, project.name) != order_then.end()) {
      order_now.push_back(project.name);
    } else {
      differences.push_back(
          fmt::format("{} ({}) is in the workspace and not in this session", project.name, project.path.string()));
    }
  }
  if (order_now != order_then) differences.push_back("the order is " + join(order_now, ", "));
  if (workspace->primary_id != record.scope.primary().project_id) {
    differences.push_back("the primary project is " + workspace->project_with_id(workspace->primary_id)->name);
  }
  return differences;
}

}  // namespace banyan
