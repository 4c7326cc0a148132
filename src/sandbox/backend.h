#pragma once

#include "sandbox/sandbox.h"

namespace banyan {

/// What enforces a sandbox on this machine.
struct SandboxBackend {
  fs::path bubblewrap;   // empty where Landlock stands in for it
  std::string obstacle;  // why it does
  std::string remedy;

  bool is_landlock() const { return bubblewrap.empty(); }
};

/// Throws, with the cause and the fix, if no sandbox can be had.
SandboxBackend sandbox_backend(const SandboxPolicy& policy);

/// Whether its processes see mounts, and so private views of git: it is switched on, can be had, and is not Landlock.
bool can_mount(const SandboxPolicy& policy);

}  // namespace banyan
