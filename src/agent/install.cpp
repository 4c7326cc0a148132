#include "agent/install.h"

#include <fmt/format.h>

#include "agent/node_runtime.h"
#include "base/error.h"
#include "base/scope_exit.h"
#include "base/shell.h"
#include "base/text.h"
#include "git/config.h"

namespace banyan {
namespace {

fs::path versions_directory(const BuiltinProfile& agent, const Directories& directories) {
  return directories.data / "agents" / agent.name;
}

fs::path program_in(const fs::path& install, const BuiltinProfile& agent) {
  return install / "node_modules/.bin" / agent.program;
}

// In node_modules, which is what a sandbox gets of an install.
constexpr const char* own_node = "node_modules/.banyan-node";
constexpr const char* own_launcher = "node_modules/.banyan-start";

/// The environment that npm is to run in. `folder` gets a Node.js if the user's will not do.
Environment with_node(const BuiltinProfile& agent, const fs::path& folder, Environment env,
                      const std::stop_token& stop) {
  const int version = node_version(env);
  if (version >= wanted_node_version) return env;
  try {
    download_node(folder, env, stop);
    env["PATH"] = fmt::format("{}/bin:{}", folder.string(), variable(env, "PATH"));
  } catch (const Error& cause) {
    if (cause.kind() == ErrorKind::cancelled) throw;
    fs::remove_all(folder);
    if (version >= oldest_working_node_version) return env;
    throw Error(ErrorKind::failed,
                fmt::format("cannot install {}, since Node.js could not be fetched: {}", agent.name, cause.what()),
                fmt::format("Install Node.js {} or later, with npm.", wanted_node_version));
  }
  return env;
}

/// Only the agent runs on it. The projects' commands keep the user's PATH.
void keep_node(const fs::path& folder, const fs::path& install, const BuiltinProfile& agent) {
  const std::string start = read_git_file(fs::canonical(program_in(install, agent))).substr(0, 200);
  const bool is_script = start.starts_with("#!") && start.find("node") < start.find('\n');
  if (is_script && entry_exists(folder / "bin/node")) {
    fs::rename(folder / "bin/node", install / own_node);
    replace_file(
        install / own_launcher,
        fmt::format("#!/bin/sh\nexec \"${{0%/*}}/.banyan-node\" \"${{0%/*}}/.bin/{}\" \"$@\"\n", agent.program), 0755);
  }
  fs::remove_all(folder);
}

Fd lock_versions(const BuiltinProfile& agent, const Directories& directories) {
  Fd lock = try_lock(private_directory(directories.data / "agents") / (agent.name + ".lock"));
  if (!lock) throw Error(ErrorKind::refused, agent.name + " is being installed", "Wait for that to end.");
  return lock;
}

std::string npm_failure(const ProcessResult& npm, const BuiltinProfile& agent) {
  if (npm.timed_out) return "npm did not finish in time";
  if (npm.status == 0) return "the package has no program named " + agent.program;
  return fmt::format("npm exited with status {}\n{}", npm.status, printable(trim(utf8_prefix(npm.err, 2000))));
}

}  // namespace

std::optional<fs::path> installed_program(const BuiltinProfile& agent, const Directories& directories) {
  const fs::path install = versions_directory(agent, directories) / agent.version;
  const fs::path program = entry_exists(install / own_launcher) ? install / own_launcher : program_in(install, agent);
  if (!fs::exists(program)) return std::nullopt;
  return fs::canonical(program);
}

void install_agent(const BuiltinProfile& agent, const Directories& directories, const Caller& caller,
                   const std::stop_token& stop) {
  const Fd lock = lock_versions(agent, directories);
  const fs::path versions = versions_directory(agent, directories);
  const fs::path draft = versions / "draft";
  fs::remove_all(draft);
  private_directory(draft);
  const ScopeExit discard([&] {
    std::error_code stays;
    fs::remove_all(draft, stays);
    fs::remove(versions, stays);  // only if it is empty
  });

  // Not in the caller's directory, where an agent could have written an .npmrc.
  const Command command{.argv = {"npm", "install", "--prefix", draft, "--save-exact", "--no-audit", "--no-fund",
                                 "--loglevel=error", "--", agent.package + '@' + agent.version},
                        .cwd = draft,
                        .env = with_node(agent, draft / "node", caller.env, stop),
                        .umask = caller.umask};
  const ProcessResult npm = run_process(command, {.timeout = std::chrono::minutes(30), .stop = stop});
  if (npm.status != 0 || !fs::exists(program_in(draft, agent))) {
    throw Error(ErrorKind::failed, fmt::format("cannot install {}: {}", agent.name, npm_failure(npm, agent)),
                "Check that npm can reach its registry, then try again.");
  }
  keep_node(draft / "node", draft, agent);
  fs::remove_all(versions / agent.version);
  fs::rename(draft, versions / agent.version);
}

bool uninstall_agent(const BuiltinProfile& agent, const Directories& directories) {
  const Fd lock = lock_versions(agent, directories);
  return fs::remove_all(versions_directory(agent, directories)) > 0;
}

}  // namespace banyan
