#pragma once

#include <cstdint>
#include <vector>

#include "os/files.h"

namespace banyan {

struct PackFile {
  fs::path path;
  std::uint64_t size = 0;
  bool linked = false;  // it has another hard link

  fs::path index_path() const { return fs::path(path).replace_extension(".idx"); }
};

/// The packs of a repository that checkpoints may link, largest first: the few largest and those that are linked
/// already. Follows no link; runs nothing.
std::vector<PackFile> linkable_packs(const fs::path& common_dir);

}  // namespace banyan
