#pragma once

#include <string>
#include <vector>

namespace banyan {

/// Banyan as a hook of Claude's or Codex's: tells the run of the event on stdin, and answers in the agent's format.
/// Takes the arguments after `hook_argument`, and returns the exit status.
int run_agent_hook(const std::vector<std::string>& arguments) noexcept;

}  // namespace banyan
