#pragma once

#include <string>

#include "os/fd.h"

// Files that share their blocks, their place or their use with another.
namespace banyan {

/// Makes `to` a reflink of `from`, which takes no room until one of them changes. Most file systems cannot.
bool try_clone_content(const Fd& from, const Fd& to);

/// Gives each of two entries the other's place, in one step. Fails with EINVAL where that is unsupported.
bool try_exchange(const Fd& directory, const std::string& name, const Fd& other_directory, const std::string& other);
/// Renames over whatever is there.
bool try_replace(const Fd& from_directory, const std::string& from, const Fd& to_directory, const std::string& to);

/// Whether any process has this file open for writing. False if the kernel does not tell, as of another user's file.
bool is_open_for_writing(const Fd& file);

}  // namespace banyan
