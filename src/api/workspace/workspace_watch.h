#pragma once

#include <map>

#include "api/services.h"
#include "base/time.h"
#include "index/node.h"
#include "os/caller.h"
#include "scope/scope.h"

namespace banyan {

/// Tells whether anything that a page shows may have changed. It compares counters, the file tables' trees and the
/// statuses of git's files, so it starts no process, and nothing that changes state has to remember to tell it.
class WorkspaceWatch {
 public:
  /// Without a workspace, no files are watched.
  WorkspaceWatch(Services& services, Caller caller, std::string workspace_id)
      : services_(services), caller_(std::move(caller)), workspace_id_(std::move(workspace_id)) {}

  /// Since the last call. The first call says yes. Files that were slow to look at are left alone for a while after.
  bool changed(Timestamp time = now());

 private:
  std::string daemon_state() const;
  std::vector<Scope> scopes() const;
  bool files_changed();

  Services& services_;
  Caller caller_;
  std::string workspace_id_;
  std::string daemon_state_;
  std::vector<Scope> scopes_;  // the mainline's and each direction's
  bool scopes_outdated_ = true;
  std::map<fs::path, NodePtr> trees_;
  std::string statuses_;
  Timestamp next_look_at_ = 0;
};

}  // namespace banyan
