#pragma once

namespace banyan {

/// Left to itself, the allocator makes eight heaps for each core, and lets each keep twice the largest file that was
/// ever read, out of reach of `return_free_memory`.
void keep_few_free_pages();

/// While one lives, the memory of a large file serves the next, which spares the kernel clearing it.
class ReusedPages {
 public:
  ReusedPages();
  ReusedPages(const ReusedPages&) = delete;
  ReusedPages& operator=(const ReusedPages&) = delete;
  ~ReusedPages();
};

/// After a large job or many small ones, the allocator would otherwise keep what has been freed.
void return_free_memory();

}  // namespace banyan
