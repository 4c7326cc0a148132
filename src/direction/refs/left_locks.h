#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "os/directories.h"

// A git that is killed leaves its lock files, and nothing in them says whose they were. One is taken for Banyan's only
// if it was made while a git of Banyan's was at work on that very file, and no git is running in the repository now.
namespace banyan {

/// Held while Banyan's git changes these refs of a repository, so that the next daemon knows which locks to look for.
class RefUpdate {
 public:
  RefUpdate(const Directories& directories, const fs::path& common_dir, const std::vector<std::string>& refs);
  RefUpdate(const RefUpdate&) = delete;
  RefUpdate& operator=(const RefUpdate&) = delete;
  ~RefUpdate();

 private:
  fs::path note_;
};

/// Those of each `RefUpdate` that an earlier daemon was killed in. The daemon has one.
class LeftRefLocks {
 public:
  /// It costs nothing once there are none.
  void clear(const Directories& directories);

 private:
  std::mutex mutex_;
  bool some_left_ = true;
  bool has_waited_ = false;  // for a git that was dying
};

/// Those of the index and of HEAD, if they were made by then: for a command of Banyan's that was cut off.
void clear_left_worktree_locks(const fs::path& git_dir, std::int64_t made_by_ns);

}  // namespace banyan
