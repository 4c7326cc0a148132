#pragma once

#include "agent/state.h"

// Where each built-in agent keeps what, for work in `project`.
namespace banyan {

StateLayout claude_state(const Caller& caller, const fs::path& project);
StateLayout codex_state(const Caller& caller, const fs::path& project);
StateLayout gemini_state(const Caller& caller, const fs::path& project);
StateLayout qwen_state(const Caller& caller, const fs::path& project);
StateLayout opencode_state(const Caller& caller, const fs::path& project);

}  // namespace banyan
