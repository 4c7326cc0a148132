#pragma once

#include "sandbox/mount_table.h"

namespace banyan {

/// Makes these mounts, outer ones first, all that this process sees. It must be the first of new namespaces.
/// No link is followed to a mount point, or to a path that is shown in its own place: a session may just have made it.
void enter_new_root(const std::vector<Mount>& mounts);

}  // namespace banyan
