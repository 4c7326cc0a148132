#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "gate/messages.h"

namespace banyan {

/// A gate's way to the daemon, which decides. Without an answer, all is refused.
class DaemonLink {
 public:
  explicit DaemonLink(GateTicket ticket) : ticket_(std::move(ticket)) {}

  /// The reason for a refusal is written, once, to the stderr of the process that it is about.
  Verdict ask(GateQuestion question, const WaitCheck& check = [] {});

  /// The answer to a DNS message; nothing if it is no query.
  std::optional<std::string> look_up(std::string_view message, pid_t process);

 private:
  Verdict exchange(const GateQuestion& question, const WaitCheck& check);
  void tell(pid_t process, const std::string& message);

  const GateTicket ticket_;
  std::mutex mutex_;
  std::vector<Fd> idle_;
  std::set<std::pair<pid_t, std::string>> told_;
};

/// Runs work on threads of its own, but no more than so many at a time. It must outlive them.
class BoundedThreads {
 public:
  explicit BoundedThreads(int limit) : free_(limit) {}

  /// False if there is no room. The work may throw.
  bool start(std::function<void()> work);

 private:
  std::atomic<int> free_;
};

}  // namespace banyan
