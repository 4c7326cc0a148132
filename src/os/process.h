#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "os/caller.h"

namespace banyan {

struct Command {
  std::vector<std::string> argv;  // the program is looked up in `env`'s PATH
  fs::path cwd = "/";
  Environment env;
  mode_t umask = 022;
  std::map<int, std::shared_ptr<const Fd>> extra_fds;  // by their number in the child, from 3
  bool without_abstract_sockets = false;               // those of other processes, where the kernel can tell them apart
};

/// Hands the command a file with this content, and returns its descriptor's number there.
int pass_file(Command& command, std::string_view content);

struct SpawnOptions {
  int in = -1;  // -1 stands for /dev/null
  int out = -1;
  int err = -1;
  bool own_session = true;    // false leaves it in the parent's process group, on its terminal
  bool own_terminal = false;  // makes `in` the controlling terminal of the new session
  bool detached = false;      // it outlives the parent and the `Process`
};

/// A child process. Destroying it kills its process group, and the death of this process kills it.
class Process {
 public:
  Process(const Command& command, const SpawnOptions& options);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }

  /// Readable once the process has ended.
  int exit_fd() const { return exit_fd_.get(); }

  /// The exit status, or 128 plus the signal. Safe from several threads.
  int wait() const;
  std::optional<int> wait_for(std::chrono::milliseconds timeout) const;

  /// Signals the whole group if the process leads one.
  void signal(int number) const noexcept;

 private:
  SpawnOptions options_;
  pid_t pid_;
  Fd exit_fd_;
};

struct RunOptions {
  std::string input;
  std::chrono::milliseconds timeout = std::chrono::minutes(10);
  std::size_t output_limit = 256 << 20;  // for each stream; the process is killed past it
  std::stop_token stop;
};

/// Output stays bytes until it is shown.
struct ProcessResult {
  int status = 0;
  std::string out;
  std::string err;
  bool timed_out = false;
  bool truncated = false;
};

/// Runs a command to its end. Throws if it cannot start or is cancelled.
ProcessResult run_process(const Command& command, const RunOptions& options = {});

/// How lower layers are handed a way to run something, in a sandbox for instance.
using ProcessRunner = std::function<ProcessResult(Command, const RunOptions&)>;

}  // namespace banyan
