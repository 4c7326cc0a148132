#pragma once

#include <functional>

#include "files/copies.h"
#include "files/edit.h"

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
Written write_file(const Location& file, std::string_view content, mode_t umask, const Copies& copies);

Written edit_file(const Location& file, const Edit& edit, const Copies& copies);

/// Replaces the bytes of an existing file with a function of them, which may be called more than once.
Written transform_file(const Location& file, const std::function<std::string(std::string_view)>& change,
                       const Copies& copies);

}  // namespace banyan
