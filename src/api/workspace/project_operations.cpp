#include <fmt/format.h>

#include <algorithm>

#include "api/history/checkpoint_view.h"
#include "api/typed.h"
#include "api/workspace/workspace_change.h"
#include "api/workspace/workspace_view.h"
#include "base/error.h"
#include "base/text.h"
#include "session/sessions.h"
#include "workspace/names.h"

namespace banyan {
namespace {

struct ProjectAddArguments {
  BANYAN_POSITIONAL(std::string, dir, "Its directory");
  BANYAN_OPTION(std::optional<std::string>, name, "Its name, if not the directory's");
  BANYAN_OPTION(bool, read_only, "Sessions may read it and not write it");
};
BOOST_DESCRIBE_STRUCT(ProjectAddArguments, (), (dir, name, read_only));

Workspace add_project(Request& request, const ProjectAddArguments& given) {
  const fs::path spelling = request.caller().absolute(given.dir);
  return change_workspace(request, [&](Workspace& workspace) {
    const auto mounted = std::ranges::find(workspace.context_roots, root_directory(spelling), &ContextRoot::path);
    if (mounted != workspace.context_roots.end()) {
      throw Error(ErrorKind::refused,
                  fmt::format("{} is already the context root {}", mounted->path.string(), mounted->name),
                  "To make it a project, take it out with `banyan context remove` first.");
    }
    workspace.projects.push_back(
        {{.name = given.name ? *given.name : unique_names({spelling}, workspace.root_names()).front(),
          .path = root_directory(spelling),
          .spelling = spelling,
          .writable = !given.read_only}});
  });
}

struct NamedProject {
  BANYAN_POSITIONAL(std::string, name, "The project");
};
BOOST_DESCRIBE_STRUCT(NamedProject, (), (name));

Workspace remove_project(Request& request, const NamedProject& given) {
  Workspace present = request.workspace();
  const std::string project_id = present.project(given.name).id;
  Sessions& sessions = request.services().sessions;
  Strings cut_off = sessions.at_work({}, Sessions::Counting::editing);
  std::erase_if(cut_off, [&](const std::string& id) {
    const auto record = stored_session(request.services().database, id);
    return !record || record->workspace_id != present.id ||
           std::ranges::count(record->scope.roots, project_id, &Root::project_id) == 0;
  });
  if (!cut_off.empty()) {
    request.confirm(fmt::format("Remove {}? That cuts off {} at work in it: {}.", given.name,
                                counted(cut_off.size(), "session"), join(cut_off, ", ")));
  }
  return change_workspace(request, [&](Workspace& workspace) { workspace.remove(workspace.project(given.name).id); });
}

struct ProjectRenameArguments {
  BANYAN_POSITIONAL(std::string, old, "Its name");
  BANYAN_POSITIONAL(std::string, new_, "Its new name");
};
BOOST_DESCRIBE_STRUCT(ProjectRenameArguments, (), (old, new_));

Workspace rename_project(Request& request, const ProjectRenameArguments& given) {
  return change_workspace(request, [&](Workspace& workspace) {
    Project& project = workspace.project(given.old);
    project.name = given.new_;
    project.display_name.clear();
  });
}

struct ProjectReorderArguments {
  BANYAN_POSITIONAL(Strings, names, "The projects");
};
BOOST_DESCRIBE_STRUCT(ProjectReorderArguments, (), (names));

Workspace reorder_projects(Request& request, const ProjectReorderArguments& given) {
  return change_workspace(request, [&](Workspace& workspace) {
    Project* next = workspace.projects.data();
    for (const auto& name : given.names) {
      Project* project = &workspace.project(name);
      if (project < next) throw Error(ErrorKind::refused, name + " is named twice", "Nothing was changed.");
      std::rotate(next++, project, project + 1);
    }
  });
}

Workspace choose_primary(Request& request, const NamedProject& given) {
  return change_workspace(request,
                          [&](Workspace& workspace) { workspace.primary_id = workspace.project(given.name).id; });
}

struct ProjectRelocateArguments : NamedProject {
  BANYAN_POSITIONAL(std::string, dir, "Its new directory");
};
BOOST_DESCRIBE_STRUCT(ProjectRelocateArguments, (NamedProject), (dir));

Workspace relocate_project(Request& request, const ProjectRelocateArguments& given) {
  const fs::path spelling = request.caller().absolute(given.dir);
  fs::path former;
  Workspace changed = change_workspace(request, [&](Workspace& workspace) {
    Project& project = workspace.project(given.name);
    former = project.path;
    project.path = root_directory(spelling);
    project.spelling = spelling;
  });
  relocate_history(request, former, root_directory(spelling));
  return changed;
}

}  // namespace

Operations project_operations() {
  return {
      {.name = "project.add",
       .effect = Effect::records,
       .summary = "Add a project to the workspace",
       .handler = handler_of<add_project, workspace_text>},
      {.name = "project.remove",
       .effect = Effect::records,
       .summary = "Take a project out of the workspace, leaving its files as they are",
       .handler = handler_of<remove_project, workspace_text>},
      {.name = "project.rename",
       .effect = Effect::records,
       .summary = "Rename a project",
       .handler = handler_of<rename_project, workspace_text>},
      {.name = "project.reorder",
       .effect = Effect::records,
       .summary = "Put these projects first, in this order",
       .handler = handler_of<reorder_projects, workspace_text>},
      {.name = "project.primary",
       .effect = Effect::records,
       .summary = "Make a project the primary one",
       .handler = handler_of<choose_primary, workspace_text>},
      {.name = "project.relocate",
       .effect = Effect::records,
       .summary = "Tell Banyan where a project's directory now is",
       .handler = handler_of<relocate_project, workspace_text>},
  };
}

}  // namespace banyan
