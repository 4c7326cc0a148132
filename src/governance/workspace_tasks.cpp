#include "governance/workspace_tasks.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/ids.h"
#include "base/text.h"
#include "governance/lineage.h"
#include "governance/stored_text.h"
#include "store/database.h"

namespace banyan {
namespace {

constexpr std::size_t task_title_bytes = 200;
constexpr std::size_t task_description_bytes = 15'000;  // with the title, it must fit a direction's goal
constexpr std::int64_t workspace_task_limit = 5000;

Columns task_columns(WorkspaceTask& task) {
  return {{"id", task.id},
          {"workspace", task.workspace_id},
          {"title", task.title},
          {"description", task.description},
          {"state", task.state},
          {"projects", task.project_ids, ' '},
          {"created_at", task.created_at}};
}

}  // namespace

std::vector<WorkspaceTask> WorkspaceTasks::starting_with(const std::string& prefix) const {
  return database_.select(task_columns, "tasks WHERE workspace = ?1 AND substr(id, 1, length(?2)) = ?2 ORDER BY seq",
                          {workspace_id_, prefix});
}

std::vector<WorkspaceTask> WorkspaceTasks::all() const { return starting_with(""); }

std::optional<WorkspaceTask> WorkspaceTasks::find(const std::string& id) const {
  auto found = starting_with(id);
  return found.size() == 1 && !id.empty() ? std::optional(std::move(found.front())) : std::nullopt;
}

WorkspaceTask WorkspaceTasks::get(const std::string& id) const {
  if (auto task = find(id)) return std::move(*task);
  const bool several = !id.empty() && !starting_with(id).empty();
  throw Error(ErrorKind::not_found,
              fmt::format("{} \"{}\"", several ? "several tasks start with" : "this workspace has no task",
                          utf8_prefix(id, 100)),
              "`banyan task list --all`, or the tool task_list, shows the ids.");
}

WorkspaceTask WorkspaceTasks::save(WorkspaceTask task) {
  task.title = storable_text("the title", task.title, task_title_bytes);
  task.description = storable_text("the description", task.description, task_description_bytes);
  if (task.title.empty() || task.title.find_first_of("\r\n") != std::string::npos) {
    throw Error(ErrorKind::usage, "a task needs a title of one line", "Put the rest in its description.");
  }
  if (task.id.empty()) {
    const auto count = database_.value<std::int64_t>("SELECT count(*) FROM tasks WHERE workspace = ?", {workspace_id_});
    if (count >= workspace_task_limit) {
      throw Error(ErrorKind::refused, fmt::format("the workspace is at its limit of {} tasks", workspace_task_limit),
                  "Delete some with `banyan task delete`.");
    }
    task.id = new_id('t');
    task.workspace_id = workspace_id_;
    task.created_at = now();
  }
  database_.write("INSERT INTO tasks", task_columns, task, {},
                  "ON CONFLICT (id) DO UPDATE SET title = :title, description = :description, state = :state, projects "
                  "= :projects");
  return task;
}

void WorkspaceTasks::remove(const std::string& id) {
  database_.execute("DELETE FROM tasks WHERE id = ? AND workspace = ?", {id, workspace_id_});
}

WorkspaceTask WorkspaceTasks::startable(const std::string& id) const {
  WorkspaceTask task = get(id);
  if (task.is_closed()) {
    throw Error(ErrorKind::refused, fmt::format("the task {} is {}", task.id, word_of(task.state)),
                fmt::format("Open it again with `banyan task update {} --state open`.", task.id));
  }
  return task;
}

void WorkspaceTasks::start(const std::string& id, const std::string& subject) {
  database_.transaction([&] {
    WorkspaceTask task = get(id);
    if (task.state == TaskState::open) task.state = TaskState::active;
    record_lineage(database_, {subject, LinkKind::task, task.id, task.title});
    save(std::move(task));
  });
}

}  // namespace banyan
