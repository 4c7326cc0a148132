#pragma once

#include "api/request.h"
#include "api/shared_arguments.h"
#include "governance/workspace_tasks.h"

// The argument `task` of the commands that start a session or a direction.
namespace banyan {

/// Nothing without the argument. Throws unless work can start from it.
std::optional<WorkspaceTask> task_to_start(Request& request, const std::string& workspace_id);

/// `task_to_start`, refusing a session that is past its first prompt, where an agent is told its task.
std::optional<WorkspaceTask> task_for_session(Request& request, const SessionScope& session);

void start_task(Request& request, const std::optional<WorkspaceTask>& task, const std::string& subject);

}  // namespace banyan
