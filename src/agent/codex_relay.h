#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "agent/launch.h"

// Banyan's binary between Codex's ACP adapter and its app server.
//
// In the adapter's modes Codex asks only to leave its own sandbox, which does not start reliably inside another. The
// app server can ask without one, but only a request can tell it to, and no setting.
namespace banyan {

/// Has the adapter start the relay, and lets Codex log in with a key from the environment. `home` is Codex's directory.
void relay_codex(AgentLaunch& launch, const SandboxPolicy& policy, Approval approval, const fs::path& home);

bool is_call_from_codex_adapter(std::string_view first_argument);

/// Takes the arguments that the adapter meant for Codex, and returns the exit status.
int run_codex_relay(const std::vector<std::string>& arguments) noexcept;

}  // namespace banyan
