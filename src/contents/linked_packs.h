#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "os/handles.h"
#include "store/database.h"

namespace banyan {

struct LinkedPack {
  std::int64_t number = 0;
  fs::path repository;  // the common directory that it came from
  Fd file;              // none if the link has gone
  // As it was when its contents were last checked:
  std::uint64_t size = 0;
  std::int64_t modified_ns = 0;

  /// All zero if the link has gone.
  FileStatus status() const { return file ? status_of(file) : FileStatus(); }
};

using LinkedPackPtr = std::shared_ptr<const LinkedPack>;

/// The hard links `NUMBER.pack` in a directory, each with a row in the catalog. The row is made first and deleted
/// last, so a crash leaves no link that is not known.
class LinkedPacks {
 public:
  LinkedPacks(const fs::path& directory, Database& catalog);

  /// The store's link to this file, made durable. Null if none can be made, with the reason in `errno`.
  LinkedPackPtr link(const Fd& pack, const fs::path& repository);

  /// Null if there is none.
  LinkedPackPtr find(std::int64_t number) const;
  std::vector<LinkedPackPtr> all() const;

  void record_check(const LinkedPack& pack, const FileStatus& status);

  /// Removes those that hold no content, so no batch may be open.
  void remove_unused();

 private:
  LinkedPackPtr load(std::int64_t number);

  Fd directory_;
  Database& catalog_;
  mutable std::mutex mutex_;
  std::map<std::int64_t, LinkedPackPtr> packs_;
};

}  // namespace banyan
