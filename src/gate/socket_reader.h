#pragma once

#include <string>

#include "os/fd.h"

namespace banyan {

/// Exactly so many bytes. Both read nothing beyond what they return, and fail as `fail_call` does if the input ends.
std::string receive_exactly(const Fd& socket, std::size_t size);

/// All up to the mark, and the mark. Fails too past 64 KB.
std::string receive_through(const Fd& socket, std::string_view mark);

}  // namespace banyan
