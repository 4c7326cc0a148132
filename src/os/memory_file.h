#pragma once

#include "os/fd.h"

namespace banyan {

/// A nameless file with this content, positioned at its start.
Fd memory_file(std::string_view content);

}  // namespace banyan
