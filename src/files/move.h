#pragma once

#include "files/copies.h"

// Locations must have the intent `rename`.
namespace banyan {

/// Never replaces anything, and creates missing parent directories. Between file systems, the source is deleted
/// only once the copy is whole and on disk.
void move_path(const Location& from, const Location& to, mode_t umask);

struct Removed {
  FileType type;
  std::size_t file_count;
  std::string copy;  // where it is kept
};

/// A directory goes with all beneath it.
Removed remove_path(const Location& location, const Copies& copies);

}  // namespace banyan
