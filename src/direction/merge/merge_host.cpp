#include "direction/merge/merge_host.h"

#include <algorithm>
#include <atomic>

#include "base/parallel.h"

namespace banyan {

void MergeHost::for_each_worktree(const std::function<void(std::size_t)>& work) const {
  const std::vector<Worktree>& trees = direction.worktrees;
  const bool depend = std::ranges::any_of(trees, [&](const Worktree& tree) {
    return std::ranges::count_if(trees, [&](const Worktree& other) {
             return is_within(other.path, tree.path) || other.common_dir == tree.common_dir;
           }) > 1;
  });
  std::vector<std::exception_ptr> failures(trees.size());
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
  in_parallel(trees.size(), take_jobs, depend ? 1 : repositories_at_once());
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace banyan
