#pragma once

#include <unistd.h>

namespace banyan {

inline bool runs_as_root() { return geteuid() == 0; }

}  // namespace banyan
