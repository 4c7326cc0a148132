#pragma once

#include <malloc.h>

namespace banyan {

/// After a large job, the allocator would otherwise keep what has been freed.
inline void return_free_memory() { malloc_trim(0); }

}  // namespace banyan
