#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sandbox/sandbox.h"

namespace banyan {

class Database;

/// What an agent may do without asking.
enum class Approval { ask, edits, all };

/// How to start one ACP agent for one session.
struct AgentLaunch {
  Command command;                    // not yet confined
  std::vector<Grant> grants;          // its install and its state
  bool reaches_all_roots = false;     // by the profile's own means, whatever the agent advertises
  std::string mode;                   // to select in a new session, so that the agent asks as `Approval` needs
  std::vector<std::string> warnings;  // for the user, before the agent starts
};

/// What Banyan knows about an agent.
struct AgentProfile {
  std::string name;
  bool built_in = false;
  std::vector<std::string> command;  // empty if it is not installed
};

/// The built-in profiles, then those that the user added.
std::vector<AgentProfile> agent_profiles(Database& database, const Directories& directories, const Caller& caller);

AgentLaunch plan_launch(const AgentProfile& profile, const SandboxPolicy& policy, Approval approval);

}  // namespace banyan
