#pragma once

#include <functional>
#include <string>
#include <vector>

#include "os/caller.h"
#include "session/record.h"
#include "workspace/workspaces.h"

namespace banyan {

/// Works out the scope of a new session.
class ScopeBuilder {
 public:
  using Warn = std::function<void(const std::string&)>;

  ScopeBuilder(Workspaces& workspaces, const Caller& caller, Warn warn)
      : workspaces_(workspaces), caller_(caller), warn_(std::move(warn)) {}

  /// From the value of `--workspace`, or from the launch directory if that is empty.
  void select(const std::string& workspace_option);

  /// As an earlier session's, under today's workspace.
  void follow(const SessionRecord& earlier);

  /// Keeps the directories that were added to an earlier session.
  void keep_added_roots(const SessionRecord& earlier);

  void add_directory(const fs::path& spelling);

  SessionRecord finish(std::string_view kind, bool sandboxed);

 private:
  void infer();
  void use_workspace(const Workspace& workspace, const std::string& active_project_id);
  void use_file(const fs::path& file);
  void use_context_roots(const Workspace& workspace);
  void use_directory(const fs::path& spelling);
  void use_boundary(const fs::path& spelling);
  void add_root(RootKind kind, const fs::path& spelling, bool writable);
  void add_enclosing_repositories();

  Workspaces& workspaces_;
  const Caller& caller_;
  Warn warn_;
  SessionRecord record_;
};

}  // namespace banyan
