#include "os/root_locks.h"

#include <algorithm>

#include "base/error.h"

namespace banyan {

ScopeExit RootLocks::lock(std::vector<fs::path> paths, Use use, const std::stop_token& stop,
                          const std::function<void()>& on_wait) {
  const auto is_free = [&] {
    return std::ranges::none_of(holders_, [&](const Holder& holder) {
      return (use == Use::alone || holder.use == Use::alone) &&
             std::ranges::find_first_of(holder.paths, paths, paths_overlap) != holder.paths.end();
    });
  };
  std::unique_lock lock(mutex_);
  if (on_wait && !is_free()) {
    lock.unlock();
    on_wait();
    lock.lock();
  }
  if (!released_.wait(lock, stop, is_free)) throw Error(ErrorKind::cancelled, "nothing was changed");
  const auto own = holders_.insert(holders_.end(), {std::move(paths), use});
  return ScopeExit([this, own] {
    const std::lock_guard releasing(mutex_);
    holders_.erase(own);
    released_.notify_all();
  });
}

}  // namespace banyan
