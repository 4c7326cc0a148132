#include "index/change_feed.h"

#include <utility>

#include "base/thread.h"

namespace banyan {

ChangeFeed::ChangeFeed()
    : drainer_(start_thread([this] {
        constexpr int pause_ms = 10;
        while (wait_readable({stopping_.fd(), watcher_.fd()}) == 1 && wait_readable({stopping_.fd()}, pause_ms) < 0) {
          const std::lock_guard lock(mutex_);
          drain();
        }
      })) {}

void ChangeFeed::drain() {
  constexpr std::size_t most_pending_paths = 50'000;
  watcher_.drain([&](int watch, std::string_view name) {
    auto [listener, end] = watch == DirectoryWatcher::overflow ? std::pair(listeners_.begin(), listeners_.end())
                                                               : listeners_.equal_range(watch);
    for (; listener != end; ++listener) {
      Changes& pending = listener->second.subscription->pending_;
      if (watch == DirectoryWatcher::overflow) pending.everything = true;
      if (pending.paths.size() < most_pending_paths) {
        pending.paths.insert(std::string(*listener->second.prefix).append(name));
      } else {
        pending.everything = true;
      }
    }
  });
}

void ChangeFeed::release(int watch, const std::string& prefix) noexcept {
  for (auto [listener, end] = listeners_.equal_range(watch); listener != end; ++listener) {
    if (listener->second.prefix != &prefix) continue;
    listeners_.erase(listener);
    break;
  }
  if (!listeners_.contains(watch)) watcher_.remove(watch);
}

bool ChangeFeed::Subscription::watch(const std::string& prefix, const Fd& directory) {
  const std::lock_guard lock(feed_.mutex_);
  const int number = feed_.watcher_.add(directory);
  if (number < 0) return false;
  const auto [entry, added] = watches_.emplace(prefix, number);
  if (!added && entry->second == number) return true;
  if (!added) feed_.release(std::exchange(entry->second, number), entry->first);
  feed_.listeners_.emplace(number, Listener{this, &entry->first});
  return true;
}

void ChangeFeed::Subscription::unwatch(const std::string& prefix) noexcept {
  const std::lock_guard lock(feed_.mutex_);
  for (auto entry = watches_.lower_bound(prefix); entry != watches_.end() && entry->first.starts_with(prefix);) {
    feed_.release(entry->second, entry->first);
    entry = watches_.erase(entry);
  }
}

ChangeFeed::Changes ChangeFeed::Subscription::take() {
  const std::lock_guard lock(feed_.mutex_);
  feed_.drain();
  return std::exchange(pending_, {});
}

}  // namespace banyan
