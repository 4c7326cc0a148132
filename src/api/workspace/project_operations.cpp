#include <fmt/format.h>

#include <algorithm>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/history/checkpoint_view.h"
#include "api/workspace/workspace_change.h"
#include "api/workspace/workspace_view.h"
#include "base/error.h"
#include "workspace/names.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

Reply change_projects(Request& request, const std::function<void(Workspace&)>& change) {
  return workspace_reply(change_workspace(request, change));
}

Reply add_project(Request& request) {
  const fs::path spelling = request.caller().absolute(request.text("dir"));
  return change_projects(request, [&](Workspace& workspace) {
    const auto mounted = std::ranges::find(workspace.context_roots, root_directory(spelling), &ContextRoot::path);
    if (mounted != workspace.context_roots.end()) {
      throw Error(ErrorKind::refused,
                  fmt::format("{} is already the context root {}", mounted->path.string(), mounted->name),
                  "To make it a project, take it out with `banyan context remove` first.");
    }
    workspace.projects.push_back(
        {{.name = request.has("name") ? request.text("name") : unique_names({spelling}, workspace.root_names()).front(),
          .path = root_directory(spelling),
          .spelling = spelling,
          .writable = !request.flag("read_only")}});
  });
}

Reply remove_project(Request& request) {
  return change_projects(request,
                         [&](Workspace& workspace) { workspace.remove(workspace.project(request.text("name")).id); });
}

Reply rename_project(Request& request) {
  return change_projects(request, [&](Workspace& workspace) {
    Project& project = workspace.project(request.text("old"));
    project.name = request.text("new");
    project.display_name.clear();
  });
}

Reply reorder_projects(Request& request) {
  return change_projects(request, [&](Workspace& workspace) {
    Project* next = workspace.projects.data();
    for (const auto& name : request.list("names")) {
      Project* project = &workspace.project(name);
      if (project < next) throw Error(ErrorKind::refused, name + " is named twice", "Nothing was changed.");
      std::rotate(next++, project, project + 1);
    }
  });
}

Reply choose_primary(Request& request) {
  return change_projects(
      request, [&](Workspace& workspace) { workspace.primary_id = workspace.project(request.text("name")).id; });
}

Reply relocate_project(Request& request) {
  const fs::path spelling = request.caller().absolute(request.text("dir"));
  fs::path former;
  Reply reply = change_projects(request, [&](Workspace& workspace) {
    Project& project = workspace.project(request.text("name"));
    former = project.path;
    project.path = root_directory(spelling);
    project.spelling = spelling;
  });
  relocate_history(request, former, root_directory(spelling));
  return reply;
}

}  // namespace

Operations project_operations() {
  const Param name = positional("name", "The project");
  return {
      {.name = "project.add",
       .effect = Effect::records,
       .summary = "Add a project to the workspace",
       .params = {positional("dir", "Its directory"),
                  {"name", "Its name, if not the directory's"},
                  {"read_only", "Sessions may read it and not write it", ParamType::flag}},
       .handler = add_project},
      {.name = "project.remove",
       .effect = Effect::records,
       .summary = "Take a project out of the workspace, leaving its files as they are",
       .params = {name},
       .handler = remove_project},
      {.name = "project.rename",
       .effect = Effect::records,
       .summary = "Rename a project",
       .params = {positional("old", "Its name"), positional("new", "Its new name")},
       .handler = rename_project},
      {.name = "project.reorder",
       .effect = Effect::records,
       .summary = "Put these projects first, in this order",
       .params = {positional("names", "The projects", ParamType::list)},
       .handler = reorder_projects},
      {.name = "project.primary",
       .effect = Effect::records,
       .summary = "Make a project the primary one",
       .params = {name},
       .handler = choose_primary},
      {.name = "project.relocate",
       .effect = Effect::records,
       .summary = "Tell Banyan where a project's directory now is",
       .params = {name, positional("dir", "Its new directory")},
       .handler = relocate_project},
  };
}

}  // namespace banyan
