#pragma once

#include "sandbox/sandbox.h"

namespace banyan {

/// The options that give the program `claude` or `codex` the session's roots and tools. None for any other.
std::vector<std::string> terminal_ui_arguments(const std::string& program, const fs::path& cwd,
                                               const SandboxPolicy& policy);

}  // namespace banyan
