#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "agent/asking.h"
#include "agent/state.h"

namespace banyan {

/// An agent that Banyan knows how to install, log in, confine and lead across roots.
struct BuiltinProfile {
  std::string name;
  std::string package;  // on npm
  std::string version;  // scripts/install-agents pins the same
  std::string program;
  std::vector<std::string> acp_arguments;
  std::vector<std::string> login_arguments;
  std::vector<std::string> terminal_arguments;  // make `program` what the command `name` is
  std::vector<std::string> keys;                // patterns of the variables that it logs in with

  /// Where the agent keeps its state when it works in `project`.
  StateLayout (*state)(const Caller& caller, const fs::path& project);

  /// Tells the agent of the other roots and of when to ask.
  void (*adapt)(AgentLaunch& launch, const SandboxPolicy& policy, Approval approval);
  void (*make_ask)(AgentLaunch& launch, const AskingOrder& order);
};

/// The `keys` of an agent that can use any provider's models.
std::vector<std::string> model_provider_keys();

const std::vector<BuiltinProfile>& builtin_profiles();
const BuiltinProfile* find_builtin_profile(std::string_view name);

}  // namespace banyan
