#pragma once

#include "base/time.h"
#include "os/files.h"

namespace banyan {

class Database;
struct Workspace;

/// What a removal kept of one worktree.
struct KeptWork {
  std::string name;
  std::string base_branch;
  std::string ref;   // of its unmerged work; empty if it had none
  std::string head;  // what that ref's commit is, or is on top of if files were uncommitted
  std::vector<std::string> refs;
  std::string kept_in;  // the folder of files that no commit holds
};

struct RemovedDirection {
  std::string id;
  std::string workspace_id;
  std::string name;
  std::string goal;
  Timestamp removed_at = 0;
  std::vector<KeptWork> kept;

  bool has_unmerged_work() const;
};

class RemovedDirections {
 public:
  explicit RemovedDirections(Database& database) : database_(database) {}

  /// Before the removal, so that no crash loses it. It counts once the direction has gone.
  void record(const RemovedDirection& removed);

  /// Those that have left sessions or work behind, the latest first.
  std::vector<RemovedDirection> of_workspace(const std::string& workspace_id) const;
  /// By its id, or the latest of that name. Throws if there is none, or it kept no unmerged work.
  RemovedDirection to_reopen(const Workspace& workspace, const std::string& id_or_name) const;

 private:
  Database& database_;
};

}  // namespace banyan
