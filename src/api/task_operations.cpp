// A workspace's tasks: a person's commands, and the agent's tools.
#include <fmt/format.h>

#include <algorithm>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/request.h"
#include "base/error.h"
#include "base/text.h"
#include "direction/directions.h"
#include "governance/lineage.h"
#include "governance/workspace_tasks.h"
#include "session/session.h"
#include "store/database.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

constexpr std::size_t tasks_in_tool_listing = 100;

/// A tool acts in its session's workspace, which may be none even where a command would find one.
Workspace workspace_of_tool(Request& request) {
  if (auto found = request.services().workspaces.with_id(request.session()->record().workspace_id)) return *found;
  throw Error(ErrorKind::not_found, "tasks belong to a saved workspace, and this session has none");
}

std::vector<std::string> task_target_names(const Workspace& workspace, const WorkspaceTask& task) {
  std::vector<std::string> names;
  for (const std::string& id : task.project_ids) {
    const Project* project = workspace.project_with_id(id);
    names.push_back(project != nullptr ? project->name : id + " (removed)");
  }
  return names;
}

json::object workspace_task_json(const Workspace& workspace, const WorkspaceTask& task) {
  return {{"id", task.id},
          {"title", task.title},
          {"description", task.description},
          {"state", task.state},
          {"projects", to_array(task_target_names(workspace, task))},
          {"project_ids", to_array(task.project_ids)},
          {"created_at", iso_time(task.created_at)}};
}

Reply save_workspace_task(Request& request, Workspace workspace, std::string_view projects_param) {
  WorkspaceTasks tasks(request.services().database, workspace.id);
  WorkspaceTask task;
  request.services().database.transaction([&] {
    if (request.has("id")) task = tasks.get(request.text("id"));
    if (request.has("title")) task.title = request.text("title");
    if (request.has("description")) task.description = request.text("description");
    if (request.has("state")) task.state = request.text("state");
    if (request.has(projects_param) || request.flag("no_projects")) task.project_ids.clear();
    for (const std::string& name : request.list(projects_param)) {
      const std::string id = workspace.project_with_id(name) != nullptr ? name : workspace.project(name).id;
      if (std::ranges::find(task.project_ids, id) == task.project_ids.end()) task.project_ids.push_back(id);
    }
    task = tasks.save(std::move(task));
  });
  return {request.has("id") ? fmt::format("{} is {}: {}\n", task.id, task.state, task.title) : task.id + '\n',
          workspace_task_json(workspace, task)};
}

Reply list_workspace_tasks(Request& request, const Workspace& workspace, std::size_t limit) {
  auto tasks = WorkspaceTasks(request.services().database, workspace.id).all();
  const std::size_t closed = request.flag("all") ? 0 : std::erase_if(tasks, std::mem_fn(&WorkspaceTask::is_closed));
  if (tasks.size() > limit) {
    request.notice(fmt::format("Showing the newest {} of {}.", limit, tasks.size()));
    tasks.erase(tasks.begin(), tasks.end() - static_cast<std::ptrdiff_t>(limit));
  }
  std::vector<std::vector<std::string>> rows;
  json::array data;
  for (const WorkspaceTask& task : tasks) {
    rows.push_back({task.id, task.state, task.title, join(task_target_names(workspace, task), ", ")});
    data.push_back(workspace_task_json(workspace, task));
  }
  if (tasks.empty()) request.notice(closed > 0 ? "No open tasks." : "No tasks.");
  if (closed > 0) request.notice(fmt::format("Left out, without `all`: {}.", counted(closed, "closed task")));
  return {table(rows), json::object{{"tasks", std::move(data)}}};
}

Reply show_workspace_task(Request& request, const Workspace& workspace) {
  Database& database = request.services().database;
  const WorkspaceTask task = WorkspaceTasks(database, workspace.id).get(request.text("id"));
  std::vector<std::string> sessions;
  std::vector<std::string> directions;
  for (const LineageLink& link : links_to(database, LinkKind::task, task.id)) {
    if (!database.query("SELECT 1 FROM sessions WHERE id = ?", {link.subject}).empty())
      sessions.push_back(link.subject);
    if (const auto direction = Directions(database).with_id(link.subject)) directions.push_back(direction->name);
  }
  std::string text = fmt::format("{}  {}  {}\n", task.id, task.state, task.title);
  if (!task.project_ids.empty()) text += fmt::format("Projects: {}\n", join(task_target_names(workspace, task), ", "));
  if (!directions.empty()) text += fmt::format("Directions: {}\n", join(directions, ", "));
  if (!sessions.empty()) text += fmt::format("Sessions: {}\n", join(sessions, ", "));
  if (!task.description.empty()) text += fmt::format("\n{}\n", task.description);
  json::object data = workspace_task_json(workspace, task);
  data["sessions"] = to_array(sessions);
  data["directions"] = to_array(directions);
  return {text, std::move(data)};
}

Reply delete_workspace_task(Request& request) {
  const Workspace workspace = request.workspace();
  WorkspaceTasks tasks(request.services().database, workspace.id);
  const WorkspaceTask task = tasks.get(request.text("id"));
  tasks.remove(task.id);
  // Shown a last time, so that a mistake can be put right.
  return {fmt::format("Deleted {}: {}\n", task.id, task.goal()), workspace_task_json(workspace, task)};
}

Reply task_list_tool(Request& request) {
  const Workspace workspace = workspace_of_tool(request);
  return request.has("id") ? show_workspace_task(request, workspace)
                           : list_workspace_tasks(request, workspace, tasks_in_tool_listing);
}

}  // namespace

Operations task_operations() {
  const std::vector<std::string_view> states{task_state::open, task_state::active, task_state::blocked,
                                             task_state::done, task_state::cancelled};
  const Param id = positional("id", "The task, or the start of its id");
  const Param description{"description", "What is wanted, in full"};
  const Param project{"project", "A target project, by name or id", ParamType::list};
  const auto save = [](Request& request) { return save_workspace_task(request, request.workspace(), "project"); };
  return {
      {.name = "task.create",
       .effect = Effect::records,
       .summary = "Add a task to the workspace, and print its id",
       .params = {positional("title", "One line"), description, project},
       .handler = save},
      {.name = "task.list",
       .summary = "List the workspace's tasks",
       .params = {{"all", "Done and cancelled ones too", ParamType::flag}},
       .handler = [](Request& request) { return list_workspace_tasks(request, request.workspace(), SIZE_MAX); }},
      {.name = "task.show",
       .summary = "Show one task",
       .params = {id},
       .handler = [](Request& request) { return show_workspace_task(request, request.workspace()); }},
      {.name = "task.update",
       .effect = Effect::records,
       .summary = "Change a task's title, description, state or target projects",
       .params = {id,
                  {"title", "One line"},
                  description,
                  {.name = "state", .help = "Where it stands", .choices = states},
                  project,
                  {"no_projects", "Leave it with no target projects", ParamType::flag}},
       .handler = save},
      {.name = "task.delete",
       .effect = Effect::records,
       .summary = "Delete a task",
       .params = {id},
       .handler = delete_workspace_task},
      {.name = "task_list",
       .door = Door::tool,
       .summary = "List the workspace's open tasks, or show one by id.",
       .params = {{.name = "id"}, {"all", "", ParamType::flag}},
       .handler = task_list_tool},
      {.name = "task_save",
       .door = Door::tool,
       .effect = Effect::records,
       .summary = "Add a workspace task, or with id change the given fields.",
       .params = {{.name = "id"},
                  {.name = "title"},
                  {.name = "description"},
                  {.name = "state", .choices = states},
                  {"projects", "", ParamType::list}},
       .handler =
           [](Request& request) { return save_workspace_task(request, workspace_of_tool(request), "projects"); }},
  };
}

}  // namespace banyan
