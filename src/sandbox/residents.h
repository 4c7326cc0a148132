#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <set>

#include "base/time.h"
#include "sandbox/resident.h"

namespace banyan {

/// Equal for plans that mount the very same files at this moment.
std::string description_of_mounts(const SandboxPlan& plan);

/// The daemon's idle resident sandboxes. A command gets one only if that mounts the very files that its own plan would.
/// So a new grant, or a folder that was replaced, needs no notice.
class ResidentSandboxes {
 public:
  /// For a command without a gate or further descriptors. Nothing if no sandbox could be made, and it has not run.
  std::optional<ProcessResult> run(const SandboxPlan& plan, const std::string& mounts, const Command& command,
                                   const RunOptions& options);

  /// Ends those that have had no command for some seconds.
  void release_idle();

 private:
  struct Idle {
    std::string mounts;
    std::unique_ptr<ResidentSandbox> sandbox;
    Timestamp since = 0;
  };

  /// Null if one must be started. Either way it counts as busy until `give_back`.
  std::unique_ptr<ResidentSandbox> take(const std::string& mounts);
  void give_back(const std::string& mounts, std::unique_ptr<ResidentSandbox> sandbox);

  std::mutex mutex_;
  std::condition_variable given_back_;
  std::list<Idle> idle_;  // the oldest first
  std::multiset<std::string> busy_;
};

}  // namespace banyan
