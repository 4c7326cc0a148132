#include "api/knowledge/task_start.h"

#include <fmt/format.h>

#include "base/error.h"
#include "chat/transcript.h"
#include "session/session.h"

namespace banyan {

std::optional<WorkspaceTask> task_to_start(Request& request, const std::string& workspace_id) {
  const auto id = request.arguments<TaskArgument>().task;
  if (!id) return std::nullopt;
  if (workspace_id.empty()) {
    throw Error(ErrorKind::not_found, "tasks belong to a saved workspace, and this scope has none",
                "Name one with `-w NAME`; `banyan workspace list` shows them.");
  }
  return WorkspaceTasks(request.services().database, workspace_id).startable(*id);
}

std::optional<WorkspaceTask> task_for_session(Request& request, const SessionScope& session) {
  auto task = task_to_start(request, session.record().workspace_id);
  if (!task) return task;
  if (Transcript(request.services().database, session.id()).last_seq() > 0) {
    throw Error(ErrorKind::refused, fmt::format("session {} has begun already, so it takes no --task", session.id()),
                fmt::format("Start a new one with `banyan chat --task {}`.", task->id));
  }
  return task;
}

void start_task(Request& request, const std::optional<WorkspaceTask>& task, const std::string& subject) {
  if (!task) return;
  WorkspaceTasks(request.services().database, task->workspace_id).start(task->id, subject);
  request.notice(fmt::format("Task {}: {}", task->id, task->title));
}

}  // namespace banyan
