#pragma once

#include <malloc.h>

#include "base/parallel.h"

namespace banyan {

/// Left to itself, the allocator makes eight heaps for each core, and lets each keep twice the largest file that was
/// ever read, out of reach of `return_free_memory`.
inline void keep_few_free_pages() {
  constexpr int most_bytes = 2 << 20;
  mallopt(M_ARENA_MAX, static_cast<int>(parallel_limit()));
  mallopt(M_MMAP_THRESHOLD, most_bytes);
  mallopt(M_TRIM_THRESHOLD, most_bytes);
}

/// After a large job or many small ones, the allocator would otherwise keep what has been freed.
inline void return_free_memory() { malloc_trim(0); }

}  // namespace banyan
