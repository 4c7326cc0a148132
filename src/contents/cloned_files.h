#pragma once

#include <functional>
#include <optional>

#include "contents/object_id.h"
#include "os/files.h"

namespace banyan {

/// Large contents as reflinks in one directory, each named by its id.
class ClonedFiles {
 public:
  explicit ClonedFiles(const fs::path& directory);

  /// Durable once this returns. Nothing if no reflink can be made, or the file no longer has this size.
  std::optional<ObjectId> add(const Fd& file, std::uint64_t size);
  /// None if it is missing.
  Fd open(const ObjectId& id) const;
  /// Also removes the drafts that a crash left, so nothing may be being added.
  void remove_unless(const std::function<bool(const ObjectId&)>& needed);

 private:
  Fd directory_;
};

}  // namespace banyan
