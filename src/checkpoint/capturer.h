#pragma once

#include <mutex>

#include "checkpoint/checkpoints.h"
#include "contents/objects.h"

namespace banyan {

struct RootCapture;

/// Captures scopes. It remembers each root's latest capture, so that the next costs only what has changed.
class Capturer {
 public:
  Capturer(const Directories& directories, FileTables& tables)
      : stamps_directory_(directories.cache / "stamps" / "v1"), tables_(tables) {}

  Checkpoint capture(const CaptureSource& source, ObjectStore& objects);

  std::vector<fs::path> unheld_in(const fs::path& root);

  void forget(const fs::path& directory);

  /// The trees of the captures that someone still holds.
  std::vector<ObjectId> leased_trees();
  /// Is told, before a garbage collection, which trees that will keep.
  void expect_only(const std::vector<ObjectId>& kept);

 private:
  struct Remembered {
    std::shared_ptr<const RootCapture> capture;
    std::optional<std::uint64_t> losses;  // the store's, then; nothing once a collection may have taken from it
    Timestamp used_at = 0;
  };

  /// A root by its path, a git directory by that with `.git` added.
  Remembered remembered(const fs::path& key);

  fs::path stamps_directory_;
  FileTables& tables_;
  std::mutex mutex_;
  std::map<fs::path, Remembered> roots_;
  std::vector<std::weak_ptr<const std::vector<ObjectId>>> leases_;
};

}  // namespace banyan
