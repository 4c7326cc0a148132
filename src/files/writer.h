#pragma once

#include <functional>

#include "files/copies.h"
#include "files/edit.h"
#include "os/root_locks.h"

namespace banyan {

struct Written {
  bool created = false;
  bool changed = true;
  std::uint64_t size = 0;
  std::string copy;                  // where the former content is kept
  std::vector<std::size_t> lines;    // of an edit's matches
  std::vector<std::string> notices;  // what could not be kept as it was
};

struct Removed {
  FileType type;
  std::size_t file_count;
  std::string copy;  // where it is kept
};

/// Makes all of Banyan's own changes to files in roots, one at a time for each path. The daemon has one.
class FileWriter {
 public:
  explicit FileWriter(const Directories& directories) : copies_(directories) {}

  Copies& copies() { return copies_; }

  // Locations must have the intent `write`. A reader sees the old content or the new, after a crash too.

  /// An existing file keeps its mode, owner, BOM, encoding and line ends. A new one gets its parent directories,
  /// and the `working-tree-encoding` that is declared for it.
  Written write(const Location& file, std::string_view content, mode_t umask, std::string_view declared = {});
  Written edit(const Location& file, const Edit& edit);
  /// Replaces the bytes of an existing file with a function of them, which may be called more than once.
  Written transform(const Location& file, const std::function<std::string(std::string_view)>& change);

  // Locations must have the intent `rename`.

  /// Never replaces anything, and creates missing parent directories. Between file systems, the source is deleted
  /// only once the copy is whole and on disk.
  void move(const Location& from, const Location& to, mode_t umask);
  /// A directory goes with all beneath it.
  Removed remove(const Location& location);

 private:
  RootLocks paths_;
  Copies copies_;
};

}  // namespace banyan
