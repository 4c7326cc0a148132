#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <string>

#include "os/fd.h"

namespace banyan {

/// Gives the very file that is open another name, whatever has become of its path. Leaves the reason in `errno`.
inline bool try_hard_link(const Fd& file, const Fd& directory, const std::string& name) {
  const std::string source = "/proc/self/fd/" + std::to_string(file.get());
  return linkat(AT_FDCWD, source.c_str(), directory.get(), name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

}  // namespace banyan
