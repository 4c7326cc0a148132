#pragma once

#include <atomic>
#include <map>
#include <string>
#include <vector>

#include "os/process.h"

namespace banyan {

/// A process in a session of its own, with all that it starts. Destroying it ends them all.
///
/// A sandbox's PID namespace lets nothing get away. Without one, a process is found by its ancestry, its session or a
/// variable that it inherits, and only one that sheds all three is missed.
class ProcessTree {
 public:
  /// `wrapped` says that the first process is a sandbox's, which kills everything at once if it gets any signal.
  ProcessTree(Command command, const SpawnOptions& options, bool wrapped);
  ~ProcessTree();

  const Process& leader() const { return leader_; }

  void signal(int number) const;

  /// Counters that mean nothing but that they grow.
  struct Work {
    std::uint64_t own = 0;          // whenever it has run
    std::uint64_t of_children = 0;  // whenever a process that it started has ended
  };
  std::map<pid_t, Work> work() const;

  /// Sends SIGTERM, gives the leader time to end, kills what is left and returns when that is gone.
  void end(std::chrono::milliseconds grace) const;

 private:
  struct Member {
    pid_t pid;
    Fd handle;
  };

  std::vector<Member> members() const;

  std::string marker_;
  bool wrapped_;
  Process leader_;
  mutable std::atomic<bool> has_ended_ = false;
};

/// Those that have not ended.
std::vector<pid_t> children_of(pid_t parent);

/// A second process that ends what is left of this one's trees once it has gone, by `kill -9` too. A sandbox does that
/// by itself, but an unconfined command's children would live on. Make it before the first thread.
class TreeSweeper {
 public:
  TreeSweeper();
  ~TreeSweeper();

 private:
  Fd lifeline_;
  pid_t pid_ = 0;
};

}  // namespace banyan
