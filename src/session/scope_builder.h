#pragma once

#include <functional>
#include <string>
#include <vector>

#include "direction/directions.h"
#include "os/caller.h"
#include "session/record.h"
#include "workspace/workspaces.h"

namespace banyan {

/// Works out the scope of a new session.
class ScopeBuilder {
 public:
  using Warn = std::function<void(const std::string&)>;

  ScopeBuilder(Database& database, const Caller& caller, Warn warn)
      : workspaces_(database), directions_(database), caller_(caller), warn_(std::move(warn)) {}

  /// From the values of `--workspace` and `--direction`; the launch directory stands in for what is empty.
  void select(const std::string& workspace_option, const std::string& direction_option);

  /// The first project that is there then stands in for it.
  void allow_missing_primary() { needs_primary_ = false; }

  /// As an earlier session's, under today's workspace, and in its direction unless another is named.
  void follow(const SessionRecord& earlier, const std::string& direction_option);

  /// A workspace's mainline. `enter` may follow.
  void use_workspace(const Workspace& workspace, const std::string& active_project_id);

  /// Moves the workspace's roots into one of its directions, whatever state that is in.
  void enter(const Direction& direction);

  /// Keeps the directories that were added to an earlier session.
  void keep_added_roots(const SessionRecord& earlier);

  void add_directory(const fs::path& typed);

  SessionRecord finish(SessionKind kind, bool sandboxed);

 private:
  void select_workspace(const std::string& workspace_option);
  void follow_workspace(const SessionRecord& earlier);
  void select_direction(const std::string& name);
  void enter_ready(const Direction& direction);
  void infer();
  void use_file(const fs::path& file);
  void use_context_roots(const Workspace& workspace);
  void use_directory(const fs::path& spelling);
  void use_boundary(const fs::path& spelling);
  void add_root(RootKind kind, const fs::path& spelling, bool writable);
  void add_enclosing_repositories();
  fs::path place_added_directory(const fs::path& spelling) const;
  void refuse_other_direction(const fs::path& path) const;
  void add_worktree_roots();
  void warn_of_wide_directory() const;

  Workspaces workspaces_;
  Directions directions_;
  const Caller& caller_;
  Warn warn_;
  SessionRecord record_;
  bool needs_primary_ = true;
  std::optional<Direction> direction_;
  bool fell_back_on_directory_ = false;
};

}  // namespace banyan
