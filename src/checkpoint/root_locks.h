#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <vector>

#include "base/scope_exit.h"
#include "scope/scope.h"

namespace banyan {

/// A lock for readers and writers on some directories, so that work in other roots never waits for it.
class RootLocks {
 public:
  enum class Use : std::uint8_t { shared, alone };

  /// Takes all at once, as soon as nobody is in the way in, around or beneath any of them.
  [[nodiscard]] ScopeExit lock(std::vector<fs::path> directories, Use use);

 private:
  struct Holder {
    std::vector<fs::path> directories;
    Use use;
  };

  std::mutex mutex_;
  std::condition_variable released_;
  std::list<Holder> holders_;
};

std::vector<fs::path> writable_root_paths(const Scope& scope);

}  // namespace banyan
