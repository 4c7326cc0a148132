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

void side_by_side(std::size_t count, const std::function<void(std::size_t)>& work, std::size_t most_threads) {
  std::vector<std::exception_ptr> failures(count);
  std::atomic<bool> has_failed = false;
  const auto take_jobs = [&](const NextJob& next) {
    while (const auto job = has_failed ? std::nullopt : next()) {
      try {
        work(*job);
      } catch (const std::exception&) {
        failures[*job] = std::current_exception();
        has_failed = true;
      }
    }
  };
  in_parallel(count, take_jobs, most_threads);
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace banyan
