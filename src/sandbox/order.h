#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gate/ticket.h"
#include "sandbox/plan.h"

namespace banyan {

/// What the daemon tells a process of Banyan's that makes a sandbox, or that runs a command in one. It goes through a
/// descriptor, which keeps the variables and the ticket out of process listings.
struct SandboxOrder {
  SandboxPlan plan;  // without its warnings and views
  std::vector<std::string> argv;
  fs::path cwd = "/";
  mode_t umask = 022;
  std::optional<GateTicket> gate;

  /// Throws if a text holds a NUL.
  std::string bytes() const;
  static SandboxOrder read(const Fd& file);

  /// Takes the locks on the plan's files, which last as long as the descriptors.
  std::vector<Fd> hold_files() const;
};

}  // namespace banyan
