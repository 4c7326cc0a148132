#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace banyan {

std::size_t parallel_limit() {
  static const std::size_t limit = std::clamp(std::thread::hardware_concurrency(), 1U, 12U);
  return limit;
}

void in_parallel(std::size_t job_count, const std::function<void(const NextJob&)>& work, std::size_t most_threads) {
  std::atomic<std::size_t> taken = 0;
  const NextJob next = [&] {
    const std::size_t job = taken++;
    return job < job_count ? std::optional(job) : std::nullopt;
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t i = 1; i < std::min(most_threads, job_count); ++i) {
    // One that gets no thread is deferred, and finds all jobs taken.
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, [&] { work(next); }));
  }
  work(next);
  for (auto& helper : helpers) helper.get();
}

}  // namespace banyan
