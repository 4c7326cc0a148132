#pragma once

#include "os/fd.h"

// Files that share their blocks or their use with another.
namespace banyan {

/// Makes `to` a reflink of `from`, which takes no room until one of them changes. Most file systems cannot.
bool try_clone_content(const Fd& from, const Fd& to);

/// Whether any process has this file open for writing. False if the kernel does not tell, as of another user's file.
bool is_open_for_writing(const Fd& file);

}  // namespace banyan
