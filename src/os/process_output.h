#pragma once

#include <array>

#include "os/process.h"

namespace banyan {

/// The pipes for a process's stdout and stderr.
struct ProcessOutput {
  std::array<Pipe, 2> pipes{make_pipe(), make_pipe()};

  /// For a process that has started. Reads until `ended` is readable or a limit is met, and leaves the status open.
  /// Throws if it is cancelled.
  ProcessResult collect(int ended, const RunOptions& options);
};

}  // namespace banyan
