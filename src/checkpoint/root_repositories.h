#pragma once

#include <map>
#include <memory>

#include "checkpoint/checkpoints.h"
#include "git/repository.h"
#include "index/file_table.h"

namespace banyan {

/// The paths in a repository's index, from one directory down.
struct TrackedPaths {
  std::string index_state;
  std::vector<std::string> sorted;
};

/// By the repository's prefix in the root.
using TrackedLists = std::map<std::string, std::shared_ptr<const TrackedPaths>>;

/// What one capture needs of the repositories in and around a root. An index is read only when it is asked what is
/// tracked, and has changed since the lists that it is given were made.
class RootRepositories {
 public:
  RootRepositories(const CaptureSource& source, const FileTree& tree, const TrackedLists& known);

  /// By prefix. That of the repository that holds the root itself is empty.
  const std::map<std::string, Repository>& all() const { return repositories_; }
  std::map<std::string, std::string> heads() const;

  /// Changes whenever what is tracked may have.
  std::string fingerprint() const;

  /// Takes a file's path in the root, or a directory's prefix, which asks about all beneath it.
  bool tracks(std::string_view path);

  const TrackedLists& lists() const { return lists_; }

 private:
  const TrackedPaths& tracked_in(const std::string& prefix);

  const CaptureSource& source_;
  fs::path root_;
  std::map<std::string, Repository> repositories_;
  std::map<std::string, std::string, std::less<>> index_states_;
  TrackedLists lists_;
};

}  // namespace banyan
