#include "checkpoint/root_locks.h"

#include <algorithm>

namespace banyan {

ScopeExit RootLocks::lock(std::vector<fs::path> directories, Use use) {
  const auto overlap = [](const fs::path& one, const fs::path& other) {
    return is_within(one, other) || is_within(other, one);
  };
  const auto is_in_the_way = [&](const Holder& holder) {
    return (use == Use::alone || holder.use == Use::alone) &&
           std::ranges::find_first_of(holder.directories, directories, overlap) != holder.directories.end();
  };
  std::unique_lock lock(mutex_);
  released_.wait(lock, [&] { return std::ranges::none_of(holders_, is_in_the_way); });
  const auto own = holders_.insert(holders_.end(), {std::move(directories), use});
  return ScopeExit([this, own] {
    const std::lock_guard releasing(mutex_);
    holders_.erase(own);
    released_.notify_all();
  });
}

std::vector<fs::path> writable_root_paths(const Scope& scope) {
  std::vector<fs::path> paths;
  for (const Root& root : scope.roots) {
    if (root.writable) paths.push_back(root.path);
  }
  return paths;
}

}  // namespace banyan
