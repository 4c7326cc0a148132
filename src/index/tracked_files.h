#pragma once

#include <map>
#include <string>
#include <vector>

#include "index/ignore_files.h"

namespace banyan {

/// Absolute paths of files.
class PathSet {
 public:
  PathSet() = default;
  explicit PathSet(std::vector<std::string> paths);

  bool empty() const { return paths_.empty(); }
  bool has(const std::string& file) const;
  bool has_beneath(const std::string& directory) const;
  bool leads_to(const std::string& path, bool is_directory) const {
    return is_directory ? has_beneath(path) : has(path);
  }

  bool operator==(const PathSet&) const = default;

 private:
  std::vector<std::string> paths_;  // sorted
};

/// Says what git tracks. It reads a repository's index when it is first asked about that repository.
class TrackedFiles {
 public:
  /// The tracked files at or beneath an absolute path in the work tree, those of submodules too.
  std::vector<std::string> at(const Repository& repository, const std::string& path, const OnUnusedRules& unused);

  /// Forgets each index that may have changed since it was read, and says whether there was one.
  bool forget_changed();

 private:
  struct Index {
    std::string names;  // each followed by a NUL, and by 's' for a submodule or 'f'
    std::vector<std::uint32_t> starts;
    std::vector<fs::path> sources;
    std::string fingerprint;  // of those; empty if they were too new for it to prove anything
  };

  const Index& index_of(const Repository& repository, const OnUnusedRules& unused);
  void add_submodule(const Repository& outer, const fs::path& path, std::vector<std::string>& files,
                     const OnUnusedRules& unused);

  std::map<std::string, Index> by_work_tree_;
};

}  // namespace banyan
