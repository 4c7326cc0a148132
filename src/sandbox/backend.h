#pragma once

#include "sandbox/sandbox.h"

namespace banyan {

/// What enforces a sandbox on this machine.
struct SandboxBackend {
  std::string obstacle;  // why Landlock stands in for namespaces; empty where it does not
  std::string remedy;

  bool is_landlock() const { return !obstacle.empty(); }
};

/// Throws, with the cause and the fix, if no sandbox can be had.
SandboxBackend sandbox_backend(const SandboxPolicy& policy);

/// Whether its processes see mounts, and so private views of git: it is switched on, can be had, and is not Landlock.
bool can_mount(const SandboxPolicy& policy);

}  // namespace banyan
