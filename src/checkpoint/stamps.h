#pragma once

#include "contents/object_id.h"
#include "index/text/cache_file.h"
#include "os/handles.h"

namespace banyan {

/// Stands for a file's status. Once the file has settled, no other content can have the same.
using Stamp = ContentHash;

Stamp stamp_of(const FileStatus& status);

/// The contents that a root's files had, by their stamps. With it a new daemon reads only the files that have changed.
class Stamps {
 public:
  /// Empty if the cache is missing or damaged.
  static Stamps load(const fs::path& directory, const fs::path& root);
  /// Does nothing if it cannot.
  void save(const fs::path& directory, const fs::path& root);

  void add(const Stamp& stamp, const ObjectId& id) { records_.push_back({stamp, id}); }
  /// In one that was loaded. Null if it is unknown.
  const ObjectId* find(const Stamp& stamp) const;

 private:
  struct Record {
    Stamp stamp;
    ObjectId id;
    std::uint32_t padding = 0;
  };

  std::vector<Record> records_;
};

}  // namespace banyan
