#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sandbox/sandbox.h"

namespace banyan {

class Database;

/// What an agent may do without asking, the strictest first.
enum class Approval { ask, edits, all };

std::string_view name_of(Approval approval);
std::optional<Approval> approval_named(std::string_view name);

/// How to start one agent for one session.
struct AgentLaunch {
  Command command;                    // not yet confined
  std::vector<Grant> grants;          // its install and its state
  bool reaches_all_roots = false;     // by the profile's own means, whatever the agent advertises
  std::string mode;                   // to select in a new session, so that the agent asks as `Approval` needs
  std::vector<std::string> warnings;  // for the user, before the agent starts
  std::shared_ptr<void> login;        // hold it while the agent runs: it carries refreshed tokens in and out
  bool honours_approval = true;
};

/// What Banyan knows about an agent.
struct AgentProfile {
  std::string name;
  bool built_in = false;
  std::vector<std::string> command;  // empty if it is not installed
  bool pinned = false;               // put in place by `install_agent`
};

/// The built-in profiles, then those that the user added.
std::vector<AgentProfile> agent_profiles(Database& database, const Directories& directories, const Caller& caller);

/// Throws with the list of names if there is none.
AgentProfile agent_profile(const std::string& name, Database& database, const Directories& directories,
                           const Caller& caller);

void add_agent(const std::string& name, std::vector<std::string> command, Database& database, const Caller& caller);
void forget_added_agent(const std::string& name, Database& database);

/// Starts the agent as an ACP server. Throws if it is not installed.
AgentLaunch plan_launch(const AgentProfile& profile, const SandboxPolicy& policy, Approval approval);

/// Gives a command that starts a built-in agent, in its own terminal UI for instance, the same install and state as
/// `plan_launch` does. Any other command is returned as it is.
AgentLaunch plan_run(Command command, const SandboxPolicy& policy);

/// The agent's own login, to be run on a terminal and outside the sandbox.
std::vector<std::string> login_command(const AgentProfile& profile);

}  // namespace banyan
