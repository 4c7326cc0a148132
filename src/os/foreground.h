#pragma once

#include <stop_token>
#include <string>

#include "os/process.h"

namespace banyan {

/// Whether stdin and stdout are a terminal on which this process is in the foreground.
bool owns_terminal();

/// Something for which the user is needed while the command runs.
struct Interjection {
  int pending = -1;  // readable when it is due
  /// Has the terminal to itself, in its usual mode. It must return once either of the descriptors is readable.
  std::function<void(int command_ended, int signalled)> speak;
};

struct ForegroundOptions {
  bool terminal = false;  // give it a terminal of its own, relayed to ours
  bool wrapped = false;   // as for `ProcessTree`; the command then takes control of that terminal by itself
  std::stop_token stop;
  Interjection interjection;
};

struct ForegroundResult {
  int status = 0;
  std::string last_output;   // the end of what it wrote to its terminal or, where that can be watched, to stderr
  bool interrupted = false;  // it was sent Ctrl-C or a signal to end, whatever status it then gave
};

/// Runs a command on this process's stdio and passes signals on to it. It never gets our terminal as its
/// controlling one, so it cannot push input into the shell that started us. Nothing that it started outlives it.
ForegroundResult run_in_foreground(const Command& command, const ForegroundOptions& options);

}  // namespace banyan
