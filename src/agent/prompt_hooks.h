#pragma once

#include "sandbox/sandbox.h"

namespace banyan {

/// The first argument with which an agent's hook starts Banyan. The id of the run follows, then `follow_argument` if
/// the agent has no hook for an interrupted prompt.
inline constexpr std::string_view hook_argument = "--agent-hook";
inline constexpr std::string_view follow_argument = "--follow-transcript";

/// The options that make `claude` or `codex` tell a run where its prompts begin and end, beside the user's own hooks.
/// None for any other program.
std::vector<std::string> prompt_hook_arguments(const std::vector<std::string>& argv, const std::string& run,
                                               const SandboxPolicy& policy);

}  // namespace banyan
