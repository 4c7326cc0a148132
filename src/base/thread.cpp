#include "base/thread.h"

#include <cstdio>

namespace banyan {

bool run_and_log_failure(const std::function<void()>& work) noexcept {
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    // Without allocating, since memory may be what ran out.
    (void)std::fprintf(stderr, "error: %s\n", error.what());
    return false;
  }
}

}  // namespace banyan
