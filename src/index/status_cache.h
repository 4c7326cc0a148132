#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "index/status_reader.h"

namespace banyan {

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
