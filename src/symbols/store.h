#pragma once

#include <mutex>
#include <optional>
#include <unordered_map>

#include "os/files.h"
#include "symbols/record.h"

namespace banyan {

/// A hash of all that decides what parsing yields: the content, the file's name and the version of Ctags.
using ContentKey = std::uint64_t;

/// Records by content, so that worktrees, branches and restarts share them. It is one file that only grows: a version
/// line, then each record behind its key, size and checksum. A torn end is cut off, a damaged record reads as missing,
/// and a file of another version or past 2 GB is begun anew. A file for each record would take more disk blocks
/// than the records themselves.
class SymbolStore {
 public:
  explicit SymbolStore(const fs::path& directory);

  std::optional<SymbolRecord> load(ContentKey key) const;
  void save(ContentKey key, const SymbolRecord& record);

 private:
  struct Extent {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint64_t checksum = 0;
  };

  /// Returns where the last whole record ends.
  std::uint64_t read_extents();

  mutable std::mutex mutex_;
  Fd file_;
  std::unordered_map<ContentKey, Extent> extents_;
};

}  // namespace banyan
