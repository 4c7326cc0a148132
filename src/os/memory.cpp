#include "os/memory.h"

#include <malloc.h>

#include <mutex>

#include "base/parallel.h"

namespace banyan {
namespace {

constexpr int few_free_bytes = 2 << 20;
constexpr int many_free_bytes = 32 << 20;

void keep_free_bytes(int most) {
  mallopt(M_MMAP_THRESHOLD, most);
  mallopt(M_TRIM_THRESHOLD, most);
}

void count_page_reusers(int change) {
  static std::mutex mutex;
  static int count = 0;
  const std::lock_guard lock(mutex);
  count += change;
  keep_free_bytes(count > 0 ? many_free_bytes : few_free_bytes);
}

}  // namespace

void keep_few_free_pages() {
  mallopt(M_ARENA_MAX, static_cast<int>(parallel_limit()));
  keep_free_bytes(few_free_bytes);
}

ReusedPages::ReusedPages() { count_page_reusers(1); }

ReusedPages::~ReusedPages() {
  count_page_reusers(-1);
  return_free_memory();
}

void return_free_memory() { malloc_trim(0); }

}  // namespace banyan
