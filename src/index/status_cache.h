#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "git/changes.h"
#include "git/repository.h"
#include "index/file_table.h"

namespace banyan {

/// A repository, or the part of one, whose status is wanted.
struct StatusQuery {
  std::string key;  // the same for queries that git would answer alike
  Repository repository;
  FileTree tree;
  std::string prefix;  // of the directory in the tree: empty or ending in a slash
  Caller caller;
  std::function<Git(const fs::path& directory)> git;  // is not called if nothing has changed
  std::function<FileTree()> tree_now;
};

/// Git alone decides what a status is. This remembers its last answer, and asks again only about the paths that the
/// file table says have changed; or, once git's own files have, about those that are staged or differ from the index.
class StatusCache {
 public:
  RepositoryStatus status(const StatusQuery& query, const std::stop_token& stop);

  /// Drops what it has of the repositories in a directory that has gone.
  void forget(const fs::path& directory);

 private:
  struct Entry;

  std::shared_ptr<Entry> entry_for(const StatusQuery& query);

  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Entry>> entries_;
};

}  // namespace banyan
