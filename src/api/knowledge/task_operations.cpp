// A workspace's tasks: a person's commands, and the agent's tools.
#include <fmt/format.h>

#include <algorithm>

#include "api/list_paging.h"
#include "api/typed.h"
#include "base/error.h"
#include "base/text.h"
#include "direction/directions.h"
#include "governance/lineage.h"
#include "governance/workspace_tasks.h"
#include "session/sessions.h"
#include "store/database.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

constexpr std::size_t tasks_in_tool_listing = 100;

struct Task : WorkspaceTask {
  Strings projects;  // the names of `project_ids`

  IsoTime created_at() const { return {WorkspaceTask::created_at}; }
};
BOOST_DESCRIBE_STRUCT(Task, (), (id, title, description, state, projects, project_ids, created_at));

Task shown_task(const Workspace& workspace, const WorkspaceTask& task) {
  Strings names;
  for (const std::string& id : task.project_ids) {
    const Project* project = workspace.project_with_id(id);
    names.push_back(project != nullptr ? project->name : id + " (removed)");
  }
  return {task, std::move(names)};
}

/// A tool acts in its session's workspace, which may be none even where a command would find one.
Workspace workspace_of_tool(Request& request) {
  if (auto found = request.services().workspaces.with_id(request.session()->record().workspace_id)) return *found;
  throw Error(ErrorKind::not_found, "tasks belong to a saved workspace, and this session has none");
}

struct TaskSaveArguments {
  BANYAN_OPTION(std::optional<std::string>, id, "");
  BANYAN_OPTION(std::optional<std::string>, title, "");
  BANYAN_OPTION(std::optional<std::string>, description, "");
  BANYAN_OPTION(std::optional<TaskState>, state, "");
  BANYAN_OPTION(std::optional<Strings>, projects, "");
};
BOOST_DESCRIBE_STRUCT(TaskSaveArguments, (), (id, title, description, state, projects));

Task save_workspace_task(Request& request, Workspace workspace, const TaskSaveArguments& given) {
  WorkspaceTasks tasks(request.services().database, workspace.id);
  WorkspaceTask task;
  request.services().database.transaction([&] {
    if (given.id) task = tasks.get(*given.id);
    if (given.title) task.title = *given.title;
    if (given.description) task.description = *given.description;
    if (given.state) task.state = *given.state;
    if (given.projects) task.project_ids.clear();
    for (const std::string& name : given.projects.value_or(Strings())) {
      const std::string id = workspace.project_with_id(name) != nullptr ? name : workspace.project(name).id;
      if (std::ranges::find(task.project_ids, id) == task.project_ids.end()) task.project_ids.push_back(id);
    }
    task = tasks.save(std::move(task));
  });
  return shown_task(workspace, task);
}

std::string created_task_text(const Task& task) { return task.id + '\n'; }

std::string updated_task_text(const Task& task) {
  return fmt::format("{} is {}: {}\n", task.id, word_of(task.state), task.title);
}

Task task_save_tool(Request& request, const TaskSaveArguments& given) {
  return save_workspace_task(request, workspace_of_tool(request), given);
}

std::string saved_task_text(const Task& task, const TaskSaveArguments& given) {
  return given.id ? updated_task_text(task) : created_task_text(task);
}

struct TaskCreateArguments {
  BANYAN_POSITIONAL(std::string, title, "One line");
  BANYAN_OPTION(std::string, description, "What is wanted, in full");
  BANYAN_OPTION(Strings, project, "A target project, by name or id");
};
BOOST_DESCRIBE_STRUCT(TaskCreateArguments, (), (title, description, project));

Task create_workspace_task(Request& request, const TaskCreateArguments& given) {
  return save_workspace_task(request, request.workspace(),
                             {.title = given.title, .description = given.description, .projects = given.project});
}

struct NamedTask {
  BANYAN_POSITIONAL(std::string, id, "The task, or the start of its id");
};
BOOST_DESCRIBE_STRUCT(NamedTask, (), (id));

struct TaskUpdateArguments : NamedTask {
  BANYAN_OPTION(std::optional<std::string>, title, "One line");
  BANYAN_OPTION(std::optional<std::string>, description, "What is wanted, in full");
  BANYAN_OPTION(std::optional<TaskState>, state, "Where it stands");
  BANYAN_OPTION(std::optional<Strings>, project, "A target project, by name or id");
  BANYAN_OPTION(bool, no_projects, "Leave it with no target projects");
};
BOOST_DESCRIBE_STRUCT(TaskUpdateArguments, (NamedTask), (title, description, state, project, no_projects));

Task update_workspace_task(Request& request, const TaskUpdateArguments& given) {
  TaskSaveArguments change{given.id, given.title, given.description, given.state, given.project};
  if (given.no_projects && !change.projects) change.projects.emplace();
  return save_workspace_task(request, request.workspace(), change);
}

struct TaskList {
  std::vector<Task> tasks;
};
BOOST_DESCRIBE_STRUCT(TaskList, (), (tasks));

std::vector<WorkspaceTask> tasks_of(Request& request, const Workspace& workspace, bool all) {
  auto tasks = WorkspaceTasks(request.services().database, workspace.id).all();
  const std::size_t closed = all ? 0 : std::erase_if(tasks, std::mem_fn(&WorkspaceTask::is_closed));
  if (tasks.empty()) request.notice(closed > 0 ? "No open tasks." : "No tasks.");
  if (closed > 0) request.notice(fmt::format("Left out, without `all`: {}.", counted(closed, "closed task")));
  return tasks;
}

TaskList shown_tasks(const Workspace& workspace, const std::vector<WorkspaceTask>& tasks) {
  return {mapped(tasks, [&](const WorkspaceTask& task) { return shown_task(workspace, task); })};
}

std::string task_list_text(const TaskList& list) {
  return table(mapped(list.tasks, [&](const Task& task) {
    return Strings{task.id, std::string(word_of(task.state)), task.title, join(task.projects, ", ")};
  }));
}

struct TaskListArguments {
  BANYAN_OPTION(bool, all, "Done and cancelled ones too");
  ListPaging page;
};
BOOST_DESCRIBE_STRUCT(TaskListArguments, (), (all, page));

TaskList list_workspace_tasks(Request& request, const TaskListArguments& given) {
  const Workspace workspace = request.workspace();
  return shown_tasks(workspace, given.page.page_from_end(tasks_of(request, workspace, given.all), request));
}

struct LinkedTask : Task {
  Strings sessions;
  Strings directions;
};
BOOST_DESCRIBE_STRUCT(LinkedTask, (Task), (sessions, directions));

LinkedTask linked_task(const Services& services, const Workspace& workspace, const std::string& id) {
  Database& database = services.database;
  LinkedTask task{shown_task(workspace, WorkspaceTasks(database, workspace.id).get(id))};
  for (const LineageLink& link : links_to(database, LinkKind::task, task.id)) {
    if (services.sessions.workspace_of(link.subject)) task.sessions.push_back(link.subject);
    if (const auto direction = Directions(database).with_id(link.subject)) task.directions.push_back(direction->name);
  }
  return task;
}

std::string linked_task_text(const LinkedTask& task) {
  std::string text = fmt::format("{}  {}  {}\n", task.id, word_of(task.state), task.title);
  if (!task.projects.empty()) text += fmt::format("Projects: {}\n", join(task.projects, ", "));
  if (!task.directions.empty()) text += fmt::format("Directions: {}\n", join(task.directions, ", "));
  if (!task.sessions.empty()) text += fmt::format("Sessions: {}\n", join(task.sessions, ", "));
  if (!task.description.empty()) text += fmt::format("\n{}\n", task.description);
  return text;
}

LinkedTask show_workspace_task(Request& request, const NamedTask& given) {
  return linked_task(request.services(), request.workspace(), given.id);
}

Task delete_workspace_task(Request& request, const NamedTask& given) {
  const Workspace workspace = request.workspace();
  WorkspaceTasks tasks(request.services().database, workspace.id);
  const WorkspaceTask task = tasks.get(given.id);
  tasks.remove(task.id);
  return shown_task(workspace, task);
}

/// Shows it a last time, so that a mistake can be put right.
std::string deleted_task_text(const Task& task) {
  return fmt::format("Deleted {}: {}{}{}\n", task.id, task.title, task.description.empty() ? "" : "\n\n",
                     task.description);
}

struct TaskListToolArguments {
  BANYAN_OPTION(std::optional<std::string>, id, "");
  BANYAN_OPTION(bool, all, "");
  BANYAN_OPTION(std::int64_t, offset, "");
};
BOOST_DESCRIBE_STRUCT(TaskListToolArguments, (), (id, all, offset));

std::variant<TaskList, LinkedTask> task_list_tool(Request& request, const TaskListToolArguments& given) {
  const Workspace workspace = workspace_of_tool(request);
  if (given.id) return linked_task(request.services(), workspace, *given.id);
  auto tasks = tasks_of(request, workspace, given.all);
  const std::size_t total = tasks.size();
  tasks.resize(total - std::min<std::size_t>(given.offset, total));
  if (tasks.size() > tasks_in_tool_listing) {
    request.notice(fmt::format("Showing {} of {}, from the newest. Continue with offset {}.", tasks_in_tool_listing,
                               total, given.offset + tasks_in_tool_listing));
    tasks.erase(tasks.begin(), tasks.end() - tasks_in_tool_listing);
  }
  return shown_tasks(workspace, tasks);
}

std::string task_list_tool_text(const std::variant<TaskList, LinkedTask>& found) {
  const auto* one = std::get_if<LinkedTask>(&found);
  return one != nullptr ? linked_task_text(*one) : task_list_text(std::get<TaskList>(found));
}

}  // namespace

Operations task_operations() {
  return {
      {.name = "task.create",
       .effect = Effect::records,
       .summary = "Add a task to the workspace, and print its id",
       .handler = handler_of<create_workspace_task, created_task_text>},
      {.name = "task.list",
       .summary = "List the workspace's tasks",
       .handler = handler_of<list_workspace_tasks, task_list_text>},
      {.name = "task.show", .summary = "Show one task", .handler = handler_of<show_workspace_task, linked_task_text>},
      {.name = "task.update",
       .effect = Effect::records,
       .summary = "Change a task's title, description, state or target projects",
       .handler = handler_of<update_workspace_task, updated_task_text>},
      {.name = "task.delete",
       .effect = Effect::records,
       .summary = "Delete a task",
       .handler = handler_of<delete_workspace_task, deleted_task_text>},
      {.name = "task_list",
       .door = Door::tool,
       .summary = "List the workspace's open tasks, or show one by id.",
       .handler = handler_of<task_list_tool, task_list_tool_text>},
      {.name = "task_save",
       .door = Door::tool,
       .effect = Effect::records,
       .summary = "Add a workspace task, or with id change the given fields.",
       .handler = handler_of<task_save_tool, saved_task_text>},
  };
}

}  // namespace banyan
