#include <fmt/format.h>

#include <algorithm>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/direction/direction_target.h"
#include "api/workspace/workspace_change.h"
#include "api/workspace/workspace_view.h"
#include "base/error.h"
#include "base/text.h"
#include "governance/knowledge.h"
#include "governance/workspace_tasks.h"
#include "roots/workspace_file.h"
#include "session/sessions.h"
#include "settings/settings.h"
#include "workspace/code_workspace.h"
#include "workspace/names.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

Workspace workspace_in(Request& request, std::string_view param) {
  return request.has(param) ? request.services().workspaces.named(request.text(param)) : request.workspace();
}

Workspace workspace_of_directories(Request& request) {
  std::vector<fs::path> spellings;
  for (const auto& directory : request.list("dirs")) spellings.push_back(request.caller().absolute(directory));
  // Past the limit the workspace is refused anyway, and naming is quadratic.
  const auto names =
      spellings.size() <= project_limit ? unique_names(spellings, {}) : std::vector<std::string>(spellings.size());
  Workspace workspace;
  for (std::size_t i = 0; i < spellings.size(); ++i) {
    workspace.projects.push_back({{.name = names[i], .path = root_directory(spellings[i]), .spelling = spellings[i]}});
  }
  return workspace;
}

Workspace workspace_of_file(Request& request) {
  const fs::path file = request.caller().absolute(request.text("from"));
  Workspace workspace = load_workspace_file(file, request.services().workspaces, request.caller(), request.notifier());
  root_directory(workspace.primary().spelling);
  for (const SavedRoot* root : workspace.roots()) {
    if (!directory_stands(root->path))
      request.notice(fmt::format("{} is missing at {}.", root->name, root->path.string()));
  }
  return workspace;
}

Reply create_workspace(Request& request) {
  if (request.has("from") == request.has("dirs")) {
    throw Error(ErrorKind::usage, "give either the projects' directories or --from FILE.code-workspace");
  }
  Workspace workspace = request.has("from") ? workspace_of_file(request) : workspace_of_directories(request);
  workspace.name = request.text("name");
  for (const char* role : {"dependency", "tooling"}) {
    for (const auto& directory : request.list(role)) workspace.mount(request.caller().absolute(directory), role);
  }
  change_workspaces(request, [&](Workspaces& workspaces) { workspace = workspaces.create(workspace); });
  return reply_with_suggestions(request, workspace);
}

Reply export_workspace(Request& request) {
  const Workspace workspace = workspace_in(request, "name");
  const fs::path file = request.has("output") ? request.caller().absolute(request.text("output")) : "";
  const std::string text = to_code_workspace(workspace, file.empty() ? file : fs::weakly_canonical(file.parent_path()));
  if (file.empty()) return {text, parse_json(text)};
  if (fs::exists(fs::symlink_status(file))) {
    throw Error(ErrorKind::refused, file.string() + " already exists",
                "It may hold settings that an export lacks. Remove it first, or choose another name.");
  }
  replace_file(file, text, 0666 & ~request.caller().umask);
  return {fmt::format("Wrote {}.\n", file.string()), parse_json(text)};
}

Reply list_workspaces(Request& request) {
  std::vector<std::vector<std::string>> rows;
  json::array all;
  for (const Workspace& workspace : request.services().workspaces.list()) {
    std::vector<std::string> names;
    std::ranges::transform(workspace.projects, std::back_inserter(names), &Project::name);
    rows.push_back({workspace.name, join(names, ", ")});
    all.push_back(workspace_reply(workspace).data);
  }
  if (rows.empty()) request.notice("No workspaces yet. Create one with `banyan workspace create NAME DIR...`.");
  return {table(rows), json::object{{"workspaces", std::move(all)}}};
}

Reply show_workspace(Request& request) { return workspace_reply(workspace_in(request, "name")); }

Reply rename_workspace(Request& request) {
  const bool both_given = request.has("new");
  const Workspace old = both_given ? workspace_in(request, "old") : request.workspace();
  const Directories& directories = request.services().directories;
  const bool has_settings = std::ranges::count(workspaces_in_settings(directories), old.name) > 0;
  const Workspace renamed = request.services().workspaces.update(
      old.id, [&](Workspace& workspace) { workspace.name = request.text(both_given ? "new" : "old"); });
  if (has_settings && renamed.name != old.name) {
    request.notice(fmt::format("warning: the settings under [workspaces.{}] no longer apply. Rename them to {} in {}.",
                               old.name, renamed.name, directories.settings_file().string()));
  }
  return workspace_reply(renamed);
}

Reply delete_workspace(Request& request) {
  const Workspace workspace = workspace_in(request, "name");
  settle_directions(request, workspace);
  require_no_directions(Directions(request.services().database), workspace);
  Sessions& sessions = request.services().sessions;
  const auto count = std::ranges::count(sessions.list(), workspace.id, &SessionRecord::workspace_id);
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
  change_workspaces(request, [&](Workspaces& workspaces) { workspaces.remove(workspace.id); });
  for (const auto& session : sessions.in_memory()) {
    if (session->record().workspace_id == workspace.id) session->stop();
  }
  return {fmt::format("Deleted the workspace {}. Its projects' files are untouched.\n", workspace.name),
          json::object{{"id", workspace.id}, {"name", workspace.name}}};
}

}  // namespace

Operations workspace_operations() {
  const Param which =
      naming("workspace", optional_positional("name", "The workspace, if not the one of -w or of this directory"));
  return {
      {.name = "workspace.create",
       .effect = Effect::records,
       .summary = "Save a workspace of 1 to 16 projects",
       .params = {positional("name", "Its name"),
                  optional_positional("dirs", "The projects' directories; the first is primary", ParamType::list),
                  {"from", "A .code-workspace file to take the projects from"},
                  {"dependency", "A directory to mount as a context root with this role", ParamType::list},
                  {"tooling", "A directory to mount as a context root with this role", ParamType::list}},
       .handler = create_workspace},
      {.name = "workspace.export",
       .effect = Effect::records,
       .summary = "Print a workspace as a .code-workspace file",
       .params = {which, {.name = "output", .help = "Write this file instead, with relative paths", .letter = 'o'}},
       .handler = export_workspace},
      {.name = "workspace.list", .summary = "List the saved workspaces", .handler = list_workspaces},
      {.name = "workspace.show", .summary = "Show a workspace's roots", .params = {which}, .handler = show_workspace},
      {.name = "workspace.rename",
       .effect = Effect::records,
       .summary = "Rename a workspace",
       .params = {naming("workspace",
                         positional("old",
                                    "Its name; given alone, the new name of the workspace of -w or of this directory")),
                  optional_positional("new", "Its new name")},
       .handler = rename_workspace},
      {.name = "workspace.delete",
       .effect = Effect::records,
       .summary = "Forget a workspace, leaving its projects' files as they are",
       .params = {which},
       .handler = delete_workspace},
  };
}

}  // namespace banyan
