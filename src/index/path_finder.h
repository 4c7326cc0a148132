#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "base/time.h"
#include "index/node.h"
#include "scope/location.h"

namespace banyan {

class FileTables;

/// Stands in for git's ignore rules in a tree of all files: says which directories are marked as ignored, and not
/// listed.
using UnlistedTest = bool (*)(const Boundary& boundary, const fs::path& directory);

struct PathQuestion {
  std::string key;  // equal for questions whose `wants` are
  std::function<bool(const std::string& path, const Node& node)> wants;
  UnlistedTest unlisted;                               // for the tables of ignored folders
  std::function<bool(const fs::path& folder)> enters;  // asked of the folders that the root's own table ignores
};

struct FoundPaths {
  std::vector<fs::path> paths;
  std::vector<fs::path> passed;      // the folders that the question leaves out
  std::vector<fs::path> unreadable;  // folders
  std::vector<fs::path> too_large;   // ignored folders with more files than a table takes
};

/// Finds paths in a root, in its ignored folders too. Asking again costs only what has changed since.
class PathFinder {
 public:
  explicit PathFinder(FileTables& tables) : tables_(tables) {}

  /// Throws if the root cannot be listed.
  FoundPaths find(const Boundary& boundary, const Root& root, const PathQuestion& question);
  void release_idle();
  void forget(const fs::path& directory);

 private:
  struct Answer;

  FoundPaths find_in(const fs::path& directory, const NodePtr& top, const PathQuestion& question);

  FileTables& tables_;
  std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, std::pair<std::shared_ptr<Answer>, Timestamp>> answers_;
};

}  // namespace banyan
