#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "os/handles.h"

namespace banyan {

/// What was seen in the folders that the kernel watches for one view, until it reports a change. An exchange then costs
/// system calls only where something has changed. Paths are absolute, without a final slash.
class WatchedFiles {
 public:
  struct Kernel {
    /// False if changes in this folder will not be reported.
    std::function<bool(const Fd& folder, const std::string& path, bool is_private)> watch;
    /// Those reported since the last call. An empty path stands for all.
    std::function<std::vector<std::string>()> take_changes;
  };

  struct Seen {
    bool is_watched = false;  // a folder, as are all that lie around it on its side
    std::optional<std::vector<DirectoryEntry>> entries;
    std::optional<std::string> digest;
    std::optional<FileStatus> status;  // of the file that has this digest
    std::optional<std::string> text;
  };

  explicit WatchedFiles(Kernel kernel) : kernel_(std::move(kernel)) {}

  /// Forgets what has changed by now.
  void refresh();
  /// With all beneath it. An empty path stands for all.
  void forget(const std::string& path);

  /// Before the folder is listed. Returns what will be kept of it, or null if nothing can be.
  Seen* watch(const Fd& folder, const std::string& path, bool is_private, bool is_top);

  /// Null unless something is kept of it.
  const Seen* find(std::string_view path) const;
  /// Null unless the folder around it is watched.
  Seen* keep(const std::string& path);

 private:
  Kernel kernel_;
  std::map<std::string, Seen, std::less<>> seen_;
};

}  // namespace banyan
