#pragma once

#include <fmt/format.h>

#include <string>

#include "os/files.h"

namespace banyan {

/// Names what Banyan keeps for a directory: its last part and the FNV-1a hash of its path, which unlike `std::hash` is
/// the same in every build.
inline std::string directory_key(const fs::path& directory) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : directory.native()) hash = (hash ^ byte) * 0x100000001b3;
  return fmt::format("{}-{:016x}", directory.filename().string().substr(0, 64), hash);
}

}  // namespace banyan
