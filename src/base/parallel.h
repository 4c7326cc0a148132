#pragma once

#include <cstddef>
#include <functional>
#include <optional>

namespace banyan {

/// How many threads `in_parallel` uses at most, unless it is told otherwise.
std::size_t parallel_limit();

/// For a job in each repository. Those are few and wait for git by turns, so one thread a core would leave cores idle.
inline std::size_t repositories_at_once() { return 2 * parallel_limit(); }

/// Hands out each job's number once, in order; then nothing.
using NextJob = std::function<std::optional<std::size_t>()>;

/// Runs `work` on as many threads as help, always this one among them, and throws what any of them threw.
void in_parallel(std::size_t job_count, const std::function<void(const NextJob&)>& work,
                 std::size_t most_threads = parallel_limit());

/// Calls `work` with each number below `count`. None begins after a failure, and the one with the lowest number is
/// thrown once all that have begun have ended.
void side_by_side(std::size_t count, const std::function<void(std::size_t)>& work,
                  std::size_t most_threads = repositories_at_once());

}  // namespace banyan
