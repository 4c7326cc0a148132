#pragma once

#include <functional>
#include <string>
#include <vector>

#include "agent/launch.h"

namespace banyan {

/// A file that the agent must be able to rewrite, and of which it gets a copy that never comes back.
struct SeededFile {
  std::string name;
  fs::path original;                                           // if not in the directory itself
  std::function<std::string(const std::string& text)> filter;  // if not all of it is this project's business
};

/// A login that an agent reads from the directory which a variable names, where it also locks it to refresh it.
struct SharedLogin {
  std::string variable;  // empty if it has no such thing
  fs::path original;
};

/// One directory of an agent's, and what the sandbox shows of it. What is not listed is not shown.
struct StateDirectory {
  fs::path path;
  std::vector<std::string> settings;  // patterns of entries, read-only
  std::vector<std::string> logins;    // files, carried in and out
  std::vector<SeededFile> seeded;
  fs::path history;          // the subdirectory that is about this project alone, writable
  SharedLogin shared_login;  // one copy for all projects, so that only one session spends a refresh token
};

struct StateLayout {
  std::vector<StateDirectory> directories;
  Environment env;                    // what makes the agent look there
  std::vector<fs::path> mcp_servers;  // the files that name the user's own
};

/// Adds the grants that give a confined agent its state.
///
/// Each directory is replaced by a private one, which lasts and belongs to this agent and this project, and the
/// user's entries are shown inside it. So whatever else the agent writes there, no run outside the sandbox reads it.
/// Making the real directory writable, with read-only mounts on the settings, lost: a file that is missing can be
/// created, a mount lapses when the file is replaced, and each release adds files that are run or hold history.
void grant_state(AgentStates& states, const std::string& agent, const StateLayout& layout, const SandboxPolicy& policy,
                 AgentLaunch& launch);

}  // namespace banyan
