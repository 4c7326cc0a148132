#pragma once

#include <string_view>

#include "sandbox/order.h"

// A resident sandbox stays up and runs one command after another. Making one takes longer than most of Banyan's git
// calls.
namespace banyan {

/// Banyan's binary makes a resident sandbox when it is started with this argument.
inline constexpr std::string_view resident_argument = "--resident";

/// Its first process. Runs the commands that the daemon sends, until that hangs up. Whatever one has started ends with
/// it.
int serve_as_resident(const SandboxOrder& own);

/// The daemon's end of one. Destroying it ends the sandbox.
class ResidentSandbox {
 public:
  explicit ResidentSandbox(SandboxPlan plan);

  /// False if it could not be made, which a command in a sandbox of its own will explain or get past.
  bool await_start(const RunOptions& options) const;

  /// `plan` has the mounts of the first one, and the command has that plan's variables. After an exception, or when
  /// `is_idle` is false, it serves no other.
  ProcessResult run(const Command& command, const SandboxPlan& plan, const RunOptions& options);
  bool is_idle() const;

 private:
  Fd channel_;
  std::optional<Process> process_;
  bool is_busy_ = false;
};

}  // namespace banyan
