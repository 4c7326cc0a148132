#pragma once

#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <unordered_map>
#include <unordered_set>

#include "os/watch.h"

namespace banyan {

/// Tells each subscriber which paths may have changed. One kernel queue serves them all, since a user has few.
///
/// The kernel queues a report before the write returns. So `take`, which empties the queue first, is a barrier:
/// it names every write that finished before it was called, in a directory that was watched by then.
class ChangeFeed {
 public:
  struct Changes {
    std::unordered_set<std::string> paths;
    bool everything = false;  // reports were lost, or there were too many to keep
  };

  /// Its paths are relative, and a directory's ends in a slash or is empty.
  class Subscription {
   public:
    explicit Subscription(ChangeFeed& feed) : feed_(feed) {}
    Subscription(const Subscription&) = delete;
    Subscription& operator=(const Subscription&) = delete;
    ~Subscription() { unwatch(""); }

    /// False if the user's watches are used up.
    bool watch(const std::string& prefix, const Fd& directory);
    /// With all beneath it.
    void unwatch(const std::string& prefix) noexcept;
    Changes take();

   private:
    friend class ChangeFeed;

    ChangeFeed& feed_;
    std::map<std::string, int> watches_;
    Changes pending_;
  };

  ChangeFeed();
  ~ChangeFeed() { stopping_.raise(); }

 private:
  struct Listener {
    Subscription* subscription;
    const std::string* prefix;  // the key in its `watches_`
  };

  void drain();
  void release(int watch, const std::string& prefix) noexcept;

  DirectoryWatcher watcher_;
  Wakeup stopping_;
  std::mutex mutex_;
  std::unordered_multimap<int, Listener> listeners_;
  std::jthread drainer_;  // keeps the kernel's short queue from overflowing between questions
};

}  // namespace banyan
