#include <fmt/format.h>

#include <algorithm>

#include "api/direction/direction_editor.h"
#include "api/direction/direction_target.h"
#include "api/typed.h"
#include "api/workspace/workspace_change.h"
#include "api/workspace/workspace_creation.h"
#include "api/workspace/workspace_view.h"
#include "base/error.h"
#include "base/ids.h"
#include "base/text.h"
#include "direction/directions.h"
#include "governance/knowledge.h"
#include "governance/workspace_tasks.h"
#include "roots/workspace_file.h"
#include "session/sessions.h"
#include "settings/edit.h"
#include "settings/settings.h"
#include "workspace/code_workspace.h"
#include "workspace/names.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

struct NamedWorkspace {
  BANYAN_OPTIONAL_POSITIONAL(std::optional<std::string>, name,
                             "The workspace, if not the one of -w or of this directory", .names = "workspace");
};
BOOST_DESCRIBE_STRUCT(NamedWorkspace, (), (name));

Workspace named_workspace(Request& request, const NamedWorkspace& given) {
  return given.name ? request.services().workspaces.named(*given.name) : request.workspace();
}

Workspace workspace_of_directories(Request& request, const Strings& directories) {
  std::vector<fs::path> spellings;
  for (const auto& directory : directories) spellings.push_back(request.caller().absolute(directory));
  // Past the limit the workspace is refused anyway, and naming is quadratic.
  const auto names =
      spellings.size() <= project_limit ? unique_names(spellings, {}) : std::vector<std::string>(spellings.size());
  Workspace workspace;
  for (std::size_t i = 0; i < spellings.size(); ++i) {
    workspace.projects.push_back({{.name = names[i], .path = root_directory(spellings[i]), .spelling = spellings[i]}});
  }
  return workspace;
}

Workspace workspace_of_file(Request& request, const std::string& typed) {
  const fs::path file = request.caller().absolute(typed);
  Workspace workspace = load_workspace_file(file, request.services().workspaces, request.caller(), request.notifier());
  root_directory(workspace.primary().spelling);
  for (const SavedRoot* root : workspace.roots()) {
    if (!directory_stands(root->path))
      request.notice(fmt::format("{} is missing at {}.", root->name, root->path.string()));
  }
  return workspace;
}

struct WorkspaceCreateArguments {
  BANYAN_POSITIONAL(std::string, name, "Its name");
  BANYAN_OPTIONAL_POSITIONAL(std::optional<Strings>, dirs, "The projects' directories; the first is primary");
  BANYAN_OPTION(std::optional<std::string>, from, "A .code-workspace file to take the projects from");
  BANYAN_OPTION(Strings, dependency, "A directory to mount as a context root with this role");
  BANYAN_OPTION(Strings, tooling, "A directory to mount as a context root with this role");
};
BOOST_DESCRIBE_STRUCT(WorkspaceCreateArguments, (), (name, dirs, from, dependency, tooling));

SuggestingWorkspace create_workspace(Request& request, const WorkspaceCreateArguments& given) {
  if (given.from.has_value() == given.dirs.has_value()) {
    throw Error(ErrorKind::usage, "give either the projects' directories or --from FILE.code-workspace");
  }
  Workspace workspace =
      given.from ? workspace_of_file(request, *given.from) : workspace_of_directories(request, given.dirs.value());
  workspace.name = given.name;
  for (const auto& directory : given.dependency)
    workspace.mount(request.caller().absolute(directory), ContextRole::dependency);
  for (const auto& directory : given.tooling)
    workspace.mount(request.caller().absolute(directory), ContextRole::tooling);
  workspace.id = new_id('w');
  workspace.created_at = now();
  const auto create = [&](std::optional<Workspace>& stored) { stored = workspace; };
  workspace = request.services().editor.change(workspace.id, create, request.caller(), request.notifier()).value();
  return with_suggestions(request, workspace);
}

struct WorkspaceExportArguments : NamedWorkspace {
  BANYAN_OPTION(std::optional<std::string>, output, "Write this file instead, with relative paths", .letter = 'o');
};
BOOST_DESCRIBE_STRUCT(WorkspaceExportArguments, (NamedWorkspace), (output));

struct ExportedWorkspace {
  std::string content;
  std::string text;
};
json::value json_view(const ExportedWorkspace& exported) { return parse_json(exported.content); }

ExportedWorkspace export_workspace(Request& request, const WorkspaceExportArguments& given) {
  Workspace workspace = named_workspace(request, given);
  if (const std::string& name = request.options().direction; !name.empty() && name != mainline_name)
    workspace = as_placed_in(workspace, Directions(request.services().database).named(workspace, name));
  const fs::path file = given.output ? request.caller().absolute(*given.output) : "";
  const std::string text = to_code_workspace(workspace, file.empty() ? file : fs::weakly_canonical(file.parent_path()));
  if (file.empty()) return {text, text};
  if (fs::exists(fs::symlink_status(file))) {
    throw Error(ErrorKind::refused, file.string() + " already exists",
                "It may hold settings that an export lacks. Remove it first, or choose another name.");
  }
  replace_file(file, text, 0666 & ~request.caller().umask);
  return {text, fmt::format("Wrote {}.\n", file.string())};
}

struct WorkspaceList {
  std::vector<Workspace> workspaces;
};
BOOST_DESCRIBE_STRUCT(WorkspaceList, (), (workspaces));

WorkspaceList list_workspaces(Request& request) {
  auto all = request.services().workspaces.list();
  if (all.empty()) request.notice("No workspaces yet. Create one with `banyan workspace create NAME DIR...`.");
  return {std::move(all)};
}

std::string workspace_list_text(const WorkspaceList& list) {
  std::vector<Strings> rows;
  for (const Workspace& workspace : list.workspaces) {
    Strings names;
    std::ranges::transform(workspace.projects, std::back_inserter(names), &Project::name);
    rows.push_back({workspace.name, join(names, ", ")});
  }
  return table(rows);
}

struct WorkspaceRenameArguments {
  BANYAN_POSITIONAL(std::string, old, "Its name; given alone, the new name of the workspace of -w or of this directory",
                    .names = "workspace");
  BANYAN_OPTIONAL_POSITIONAL(std::optional<std::string>, new_, "Its new name");
};
BOOST_DESCRIBE_STRUCT(WorkspaceRenameArguments, (), (old, new_));

Workspace rename_workspace(Request& request, const WorkspaceRenameArguments& given) {
  const Workspace old = given.new_ ? request.services().workspaces.named(given.old) : request.workspace();
  const Directories& directories = request.services().directories;
  const bool has_settings = std::ranges::count(workspaces_in_settings(directories), old.name) > 0;
  Workspace renamed = request.services().editor.rename(old.id, given.new_.value_or(given.old));
  try {
    if (has_settings) rename_workspace_settings(directories, old.name, renamed.name);
  } catch (const Error& cause) {
    request.notice(fmt::format("warning: the settings under [workspaces.{}] no longer apply: {}. {}", old.name,
                               cause.what(), cause.hint()));
  }
  return renamed;
}

struct DeletedWorkspace {
  std::string id;
  std::string name;
};
BOOST_DESCRIBE_STRUCT(DeletedWorkspace, (), (id, name));

DeletedWorkspace delete_workspace(Request& request, const NamedWorkspace& given) {
  const Workspace workspace = named_workspace(request, given);
  settle_directions(request, workspace);
  require_no_directions(Directions(request.services().database), workspace);
  Sessions& sessions = request.services().sessions;
  const std::size_t count = sessions.count({.workspace_id = workspace.id});
  std::string losses;
  if (count > 0) {
    losses = fmt::format(" Its {} will stop working, and can still be read and forked.", counted(count, "session"));
  }
  Database& database = request.services().database;
  if (const std::size_t tasks = WorkspaceTasks(database, workspace.id).all().size(); tasks > 0) {
    losses += fmt::format(" Its {} will be deleted.", counted(tasks, "task"));
  }
  if (const std::size_t facts = Knowledge(database).of({workspace.id}).size(); facts > 0) {
    losses +=
        fmt::format(" Its knowledge, {}, will be deleted; `banyan knowledge export` saves it.", counted(facts, "fact"));
  }
  if (!losses.empty()) request.confirm(fmt::format("Delete {}?{}", workspace.name, losses));
  request.services().editor.change(
      workspace.id, [](std::optional<Workspace>& stored) { stored.reset(); }, request.caller(), request.notifier());
  request.services().spare_keeper.drop_unwanted();
  for (const auto& session : sessions.in_memory()) {
    if (session->record().workspace_id == workspace.id) session->stop();
  }
  return {workspace.id, workspace.name};
}

std::string deleted_workspace_text(const DeletedWorkspace& deleted) {
  return fmt::format("Deleted the workspace {}. Its projects' files are untouched.\n", deleted.name);
}

}  // namespace

Workspace create_workspace_of(Request& request, const std::string& name, const Strings& directories) {
  return create_workspace(request, {name, directories}).saved;
}

Operations workspace_operations() {
  return {
      {.name = "workspace.create",
       .reach = Reach::machine,
       .effect = Effect::records,
       .summary = "Save a workspace of 1 to 16 projects",
       .handler = handler_of<create_workspace, suggesting_workspace_text>},
      {.name = "workspace.export",
       .effect = Effect::records,
       .summary = "Print a workspace as a .code-workspace file",
       .handler = handler_of<export_workspace, &ExportedWorkspace::text>},
      {.name = "workspace.list",
       .reach = Reach::machine,
       .summary = "List the saved workspaces",
       .handler = handler_of<list_workspaces, workspace_list_text>},
      {.name = "workspace.show",
       .summary = "Show a workspace's roots",
       .handler = handler_of<named_workspace, workspace_text>},
      {.name = "workspace.rename",
       .effect = Effect::records,
       .summary = "Rename a workspace",
       .handler = handler_of<rename_workspace, workspace_text>},
      {.name = "workspace.delete",
       .effect = Effect::records,
       .summary = "Forget a workspace, leaving its projects' files as they are",
       .handler = handler_of<delete_workspace, deleted_workspace_text>},
  };
}

}  // namespace banyan
