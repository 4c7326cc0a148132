#include "agent/install.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/scope_exit.h"
#include "base/text.h"

namespace banyan {
namespace {

fs::path versions_directory(const BuiltinProfile& agent, const Directories& directories) {
  return directories.data / "agents" / agent.name;
}

fs::path program_in(const fs::path& install, const BuiltinProfile& agent) {
  return install / "node_modules/.bin" / agent.program;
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
  const fs::path program = program_in(versions_directory(agent, directories) / agent.version, agent);
  if (!fs::exists(program)) return std::nullopt;
  return fs::canonical(program);
}

void install_agent(const BuiltinProfile& agent, const Directories& directories, const Caller& caller,
                   const std::stop_token& stop) {
  if (!find_program("npm", caller.env)) {
    throw Error(ErrorKind::not_found, fmt::format("cannot install {}: npm is not on PATH", agent.name),
                "Install Node.js 22 or later, with npm.");
  }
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
                        .env = caller.env,
                        .umask = caller.umask};
  const ProcessResult npm = run_process(command, {.timeout = std::chrono::minutes(30), .stop = stop});
  if (npm.status != 0 || !fs::exists(program_in(draft, agent))) {
    throw Error(ErrorKind::failed, fmt::format("cannot install {}: {}", agent.name, npm_failure(npm, agent)),
                "Check that npm can reach its registry, then try again.");
  }
  fs::remove_all(versions / agent.version);
  fs::rename(draft, versions / agent.version);
}

bool uninstall_agent(const BuiltinProfile& agent, const Directories& directories) {
  const Fd lock = lock_versions(agent, directories);
  return fs::remove_all(versions_directory(agent, directories)) > 0;
}

}  // namespace banyan
