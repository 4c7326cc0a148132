#pragma once

#include "files/edit.h"
#include "files/keeper.h"

// A reader sees the old content or the new, after a crash too. Locations must have the intent `write`.
namespace banyan {

struct Written {
  bool created = false;
  bool changed = true;
  std::uint64_t size = 0;
  std::string copy;                  // where the former content is kept
  std::vector<std::size_t> lines;    // of an edit's matches
  std::vector<std::string> notices;  // what could not be kept as it was
};

/// An existing file keeps its mode, owner, BOM, encoding and line ends. A new one gets its parent directories.
Written write_file(const Location& file, std::string_view content, mode_t umask, Keeper& keeper);

Written edit_file(const Location& file, const Edit& edit, Keeper& keeper);

}  // namespace banyan
