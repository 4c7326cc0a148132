#pragma once

#include "os/directories.h"

namespace banyan {

/// Serves until it is stopped or has long been idle. Returns at once if another daemon already does.
void run_daemon(const Directories& directories);

}  // namespace banyan
