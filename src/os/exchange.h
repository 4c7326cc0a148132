#pragma once

#include <fcntl.h>

#include <cstdio>
#include <string>

#include "os/fd.h"

namespace banyan {

/// Gives each of two entries of a directory the other's name, in one step. Fails with EINVAL where that is unsupported.
inline bool try_exchange(const Fd& directory, const std::string& one, const std::string& other) {
  return renameat2(directory.get(), one.c_str(), directory.get(), other.c_str(), RENAME_EXCHANGE) == 0;
}

}  // namespace banyan
