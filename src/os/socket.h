#pragma once

#include "os/files.h"

// Unix sockets, addressed through a handle on their directory, since a socket's own path is limited to 107 bytes.
namespace banyan {

/// Replaces any socket that is already there.
Fd listen_at(const fs::path& path);

/// No descriptor if nobody listens there.
Fd connect_to(const fs::path& path);

/// No descriptor if the connection was lost meanwhile, or comes from another user.
Fd accept_from(const Fd& listener);

}  // namespace banyan
