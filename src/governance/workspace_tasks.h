#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/enums.h"
#include "base/time.h"

namespace banyan {

class Database;

BOOST_DEFINE_ENUM_CLASS(TaskState, open, active, blocked, done, cancelled);

/// A goal of a workspace, which may span projects. The steps in a proposal's tasks.md are something else.
struct WorkspaceTask {
  std::string id;
  std::string workspace_id;
  std::string title;
  std::string description;
  TaskState state = TaskState::open;
  std::vector<std::string> project_ids;  // its targets
  Timestamp created_at = 0;

  bool is_closed() const { return state == TaskState::done || state == TaskState::cancelled; }
  /// The title, and the description below it.
  std::string goal() const { return description.empty() ? title : title + "\n\n" + description; }
};

class WorkspaceTasks {
 public:
  WorkspaceTasks(Database& database, std::string workspace_id)
      : database_(database), workspace_id_(std::move(workspace_id)) {}

  /// The oldest first.
  std::vector<WorkspaceTask> all() const;
  std::optional<WorkspaceTask> find(const std::string& id) const;
  /// Takes an id or an unambiguous start of one. Throws if there is none.
  WorkspaceTask get(const std::string& id) const;

  /// Checks it, and gives it an id if it has none.
  WorkspaceTask save(WorkspaceTask task);
  void remove(const std::string& id);

  /// `get`, refusing one that is closed.
  WorkspaceTask startable(const std::string& id) const;
  /// Links a session or a direction to the task, which becomes active.
  void start(const std::string& id, const std::string& subject);

 private:
  std::vector<WorkspaceTask> starting_with(const std::string& prefix) const;

  Database& database_;
  std::string workspace_id_;
};

}  // namespace banyan
