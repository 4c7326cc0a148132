#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <stop_token>

#include "base/scope_exit.h"
#include "os/files.h"

namespace banyan {

/// A lock for readers and writers on some paths, so that work in other roots never waits for it. One daemon does all of
/// Banyan's work, so no lock file needs to litter a project. docs/architecture.md has the order in which to take them.
class RootLocks {
 public:
  enum class Use : std::uint8_t { shared, alone };

  /// Takes all at once, as soon as nobody is in the way in, around or beneath any of them. They are canonical.
  /// Throws if it is stopped while it waits.
  [[nodiscard]] ScopeExit lock(std::vector<fs::path> paths, Use use = Use::alone, const std::stop_token& stop = {},
                               const std::function<void()>& on_wait = {});

 private:
  struct Holder {
    std::vector<fs::path> paths;
    Use use;
  };

  std::mutex mutex_;
  std::condition_variable_any released_;
  std::list<Holder> holders_;
};

}  // namespace banyan
