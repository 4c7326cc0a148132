#pragma once

#include "checkpoint/checkpoint.h"
#include "os/handles.h"

namespace banyan {

/// A name in a directory that was reached from its root without following a link.
struct Place {
  Fd directory;  // none if it is missing, or something else is in its place
  std::string name;

  /// Throws if the directory may be there and cannot be opened.
  static Place of(const fs::path& root, const fs::path& path);

  /// What is there, by reading it: a status can be wrong. A file over `largest` bytes counts as too large.
  FileVersion version(std::uint64_t largest) const;
};

}  // namespace banyan
