#pragma once

#include <vector>

#include "os/files.h"

namespace banyan {

/// Waits until no other thread holds one of these canonical paths, or one above or beneath it.
/// One daemon makes all of Banyan's changes, so no lock file needs to litter a project.
class PathLock {
 public:
  explicit PathLock(std::vector<fs::path> paths);
  PathLock(const PathLock&) = delete;
  PathLock& operator=(const PathLock&) = delete;
  ~PathLock();

 private:
  std::vector<fs::path> paths_;
};

}  // namespace banyan
