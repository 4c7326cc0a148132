#pragma once

#include <fmt/format.h>

#include <string>

#include "sandbox/sandbox.h"

namespace banyan {

/// Names what Banyan keeps for a directory: its last part and the FNV-1a hash of its path, which unlike `std::hash` is
/// the same in every build.
inline std::string directory_key(const fs::path& directory) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : directory.native()) hash = (hash ^ byte) * 0x100000001b3;
  return fmt::format("{}-{:016x}", directory.filename().string().substr(0, 64), hash);
}

/// Where, in a store of private files, a sandbox keeps those for a project. Caches and agent state hold code that other
/// sessions run, so a narrowed session shares them only with those that write the same.
inline fs::path private_key(const Root& project, const SandboxPolicy& policy) {
  fs::path key = directory_key(project.path);
  if (!policy.narrowed) return key;
  return key / (project.writable ? "alone" : "read-only");
}

}  // namespace banyan
