#include "checkpoint/restore/git_locks.h"

#include <fmt/format.h>

#include <thread>

#include "base/error.h"
#include "checkpoint/on_disk.h"

namespace banyan {

void require_git_at_rest(const std::vector<FileChange>& steps) {
  // An editor's `git status` holds the index for a moment, again and again.
  const Timestamp patient_until = now() + 1000;
  for (const FileChange& step : steps) {
    if (step.before.is_directory() || step.after.is_directory()) continue;
    const fs::path lock = step.absolute().native() + ".lock";
    while (entry_exists(lock) && now() < patient_until) std::this_thread::sleep_for(std::chrono::milliseconds(10));
    const auto removes_lock = [&](const FileChange& other) { return other.absolute() == lock; };
    if (entry_exists(lock) && std::ranges::none_of(steps, removes_lock)) {
      throw Error(ErrorKind::refused, fmt::format("git holds {}, so nothing was restored", lock.string()),
                  "Wait for that git, or delete the file if none is running. Then try again.");
    }
    const FileVersion found = Place::of(step.root_path, step.path).version(std::max(step.before.size, step.after.size));
    if (found != step.before && found != step.after) {
      throw Error(ErrorKind::refused, fmt::format("git has just changed {}, so nothing was restored", step.label()),
                  "Try again.");
    }
  }
}

}  // namespace banyan
