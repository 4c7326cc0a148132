#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/enums.h"
#include "sandbox/sandbox.h"

namespace banyan {

class Database;
struct BuiltinProfile;

/// What an agent may do without asking, the strictest first.
BOOST_DEFINE_ENUM_CLASS(Approval, ask, edits, all);

/// What Banyan knows about an agent.
struct AgentProfile {
  std::string name;
  bool built_in = false;
  std::vector<std::string> command;  // empty if it is not installed
  bool pinned = false;               // put in place by `install_agent`
};

/// An install of Banyan's comes first: the user may have asked for it because the one on PATH does not work.
AgentProfile locate_builtin(const BuiltinProfile& agent, const Directories& directories, const Caller& caller);

void require_installed(const AgentProfile& profile);

/// The built-in profiles, then those that the user added.
std::vector<AgentProfile> agent_profiles(Database& database, const Directories& directories, const Caller& caller);

/// Throws with the list of names if there is none.
AgentProfile agent_profile(const std::string& name, Database& database, const Directories& directories,
                           const Caller& caller);

void add_agent(const std::string& name, std::vector<std::string> command, Database& database, const Caller& caller);
void forget_added_agent(const std::string& name, Database& database);

/// The agent's own login, to be run on a terminal and outside the sandbox.
std::vector<std::string> login_command(const AgentProfile& profile);

}  // namespace banyan
