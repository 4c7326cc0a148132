#include "agent/profile.h"

#include <fmt/format.h>

#include "agent/builtin_profiles.h"
#include "agent/install.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "store/database.h"

namespace banyan {
namespace {

std::vector<std::string> command_of(const std::string& program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program);
  return arguments;
}

/// A name is also a key in the settings.
void require_agent_name(const std::string& name) {
  constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
  if (name.empty() || name.size() > 64 || name.front() == '-' || name.find_first_not_of(allowed) != std::string::npos) {
    throw Error(ErrorKind::usage,
                fmt::format("\"{}\" cannot be the name of an agent", printable(utf8_prefix(name, 80))),
                "Use up to 64 letters, digits, dashes and underscores, with no dash first.");
  }
}

}  // namespace

AgentProfile locate_builtin(const BuiltinProfile& agent, const Directories& directories, const Caller& caller) {
  const auto installed = installed_program(agent, directories);
  const auto program = installed ? installed : find_program(agent.program, caller.env);
  AgentProfile profile{.name = agent.name, .built_in = true, .pinned = installed.has_value()};
  if (program) profile.command = command_of(*program, agent.acp_arguments);
  return profile;
}

void require_installed(const AgentProfile& profile) {
  if (!profile.command.empty()) return;
  throw Error(ErrorKind::not_found, profile.name + " is not installed",
              fmt::format("Run `banyan agent install {}`.", profile.name));
}

std::vector<AgentProfile> agent_profiles(Database& database, const Directories& directories, const Caller& caller) {
  std::vector<AgentProfile> profiles;
  for (const BuiltinProfile& agent : builtin_profiles()) profiles.push_back(locate_builtin(agent, directories, caller));
  for (const Row& row : database.query("SELECT name, launch FROM agents ORDER BY name")) {
    profiles.push_back({.name = row.get("name"), .command = strings_at(parse_json(row.get("launch")), "command")});
  }
  return profiles;
}

AgentProfile agent_profile(const std::string& name, Database& database, const Directories& directories,
                           const Caller& caller) {
  std::vector<std::string> names;
  for (const AgentProfile& profile : agent_profiles(database, directories, caller)) {
    if (profile.name == name) return profile;
    names.push_back(profile.name);
  }
  throw Error(ErrorKind::not_found, "there is no agent named " + printable(name),
              fmt::format("Choose from {}, or add it with `banyan agent add NAME -- COMMAND...`.", join(names, ", ")));
}

void add_agent(const std::string& name, std::vector<std::string> command, Database& database, const Caller& caller) {
  require_agent_name(name);
  if (find_builtin_profile(name) != nullptr) {
    throw Error(ErrorKind::refused, name + " is the name of a built-in agent", "Choose another name.");
  }
  // The agent will start in other directories than this one.
  for (std::string& word : command) {
    std::error_code not_a_path;
    const bool is_program = &word == &command.front();
    const bool is_path = word.find(is_program ? '/' : '.') != std::string::npos && !word.starts_with('/');
    if (is_path && fs::is_regular_file(caller.absolute(word), not_a_path)) word = caller.absolute(word);
  }
  const auto program = find_program(command.at(0), caller.env);
  if (!program || !fs::is_regular_file(caller.absolute(program->native()))) {
    throw Error(ErrorKind::not_found, fmt::format("cannot find the program \"{}\"", printable(command.front())),
                "Give a name on PATH or a path, with each argument as a word of its own.");
  }
  const std::string launch = json::serialize(json::object{{"command", to_array(command)}});
  if (database.execute("INSERT OR IGNORE INTO agents (name, launch) VALUES (?, ?)", {name, launch}) == 0) {
    throw Error(ErrorKind::refused, fmt::format("an agent named {} exists already", name),
                fmt::format("Choose another name, or run `banyan agent remove {}` first.", name));
  }
}

void forget_added_agent(const std::string& name, Database& database) {
  database.execute("DELETE FROM agents WHERE name = ?", {name});
}

std::vector<std::string> login_command(const AgentProfile& profile) {
  const BuiltinProfile* agent = find_builtin_profile(profile.name);
  if (agent == nullptr) {
    throw Error(ErrorKind::refused, fmt::format("Banyan does not know how {} logs in", profile.name),
                "Run its own login command, then `banyan grant write DIR --global` for the directory where it keeps "
                "its state.");
  }
  require_installed(profile);
  return command_of(profile.command.front(), agent->login_arguments);
}

}  // namespace banyan
