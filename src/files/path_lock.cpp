#include "files/path_lock.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <set>

namespace banyan {
namespace {

struct HeldPaths {
  std::mutex mutex;
  std::condition_variable released;
  std::set<fs::path> paths;
};

HeldPaths& held_paths() {
  static HeldPaths held;
  return held;
}

}  // namespace

PathLock::PathLock(std::vector<fs::path> paths) : paths_(std::move(paths)) {
  HeldPaths& held = held_paths();
  const auto is_taken = [&](const fs::path& path) {
    return std::ranges::any_of(held.paths,
                               [&](const fs::path& other) { return is_within(path, other) || is_within(other, path); });
  };
  std::unique_lock lock(held.mutex);
  held.released.wait(lock, [&] { return std::ranges::none_of(paths_, is_taken); });
  held.paths.insert(paths_.begin(), paths_.end());
}

PathLock::~PathLock() {
  HeldPaths& held = held_paths();
  const std::lock_guard lock(held.mutex);
  for (const fs::path& path : paths_) held.paths.erase(path);
  held.released.notify_all();
}

}  // namespace banyan
