#pragma once

#include <string>

#include "os/handles.h"

// Git's small files. Nothing here follows a link, and writing takes git's own locks.
namespace banyan {

/// Empty unless it is a regular file of a sane size.
std::string read_beneath(const Fd& directory, const std::string& relative);

/// A file of a git directory, locked as git locks it.
class LockedGitFile {
 public:
  /// Creates its parents. Waits a moment for a lock that git holds, and breaks one that a killed process left.
  LockedGitFile(const Fd& git_dir, const std::string& relative);
  LockedGitFile(const LockedGitFile&) = delete;
  LockedGitFile& operator=(const LockedGitFile&) = delete;
  ~LockedGitFile();

  std::string read() const { return read_beneath(directory_, name_); }
  /// Ends the lock. No content removes the file.
  void commit(std::string_view content);

 private:
  std::string lock_name() const { return name_ + ".lock"; }

  Fd directory_;
  std::string name_;
  Fd lock_;
};

}  // namespace banyan
