#include "sandbox/sandbox.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "sandbox/bubblewrap.h"
#include "sandbox/plan.h"
#include "sandbox/toolchains.h"

namespace banyan {

Command confine(Command command, const SandboxPolicy& policy) {
  command.env.erase(session_socket_variable);
  if (policy.direction.port != 0) command.env["BANYAN_PORT"] = std::to_string(policy.direction.port);
  if (policy.direction.exchange_refs) policy.direction.exchange_refs();
  if (!policy.enabled) {
    if (!policy.session_socket.empty()) command.env[session_socket_variable] = policy.session_socket;
    return command;
  }
  const fs::path bwrap = require_bubblewrap(policy);
  const SandboxPlan plan = plan_sandbox(policy, command.env);
  return bubblewrap_command(bwrap, plan, std::move(command));
}

fs::path confined_executable(const SandboxPolicy& policy) {
  return policy.enabled ? fs::path(confined_bin_directory) / "banyan" : own_executable();
}

ProcessRunner confined_runner(SandboxPolicy policy) {
  return [policy = std::move(policy)](Command command, const RunOptions& options) {
    std::string& name = command.argv.at(0);
    if (name.find('/') == std::string::npos) {
      const auto program = find_trusted_program(name, command.env, policy);
      if (!program) {
        throw Error(ErrorKind::not_found, "cannot run " + name + ": it is not on PATH, outside the projects",
                    "Install it, or add its directory to PATH.");
      }
      name = *program;
    }
    ProcessResult result = run_process(confine(std::move(command), policy), options);
    if (policy.direction.exchange_refs) policy.direction.exchange_refs();
    return result;
  };
}

std::optional<fs::path> find_trusted_program(const std::string& name, const Environment& env,
                                             const SandboxPolicy& policy) {
  std::vector<fs::path> writable = writable_paths(policy);
  // The system's directories stay read-only beneath a root at `/`.
  std::erase(writable, "/");
  MountTable table(std::move(writable));
  const std::string search_path = variable(env, "PATH") + ":/usr/local/bin:/usr/bin:/bin";
  for (const auto directory : split(search_path, ':')) {
    auto program = find_program(name, {{"PATH", std::string(directory)}});
    if (!program) continue;
    std::error_code gone;
    const fs::path real = fs::canonical(*program, gone);
    if (!table.resolve(*program) || table.session_can_write(real)) continue;
    if (!lies_in_checkout(real.parent_path(), policy.caller.home())) return program;
  }
  return std::nullopt;
}

std::vector<std::string> sandbox_warnings(const SandboxPolicy& policy) {
  if (!policy.enabled) return {};
  std::vector<std::string> warnings = plan_sandbox(policy, policy.caller.env).warnings;
  std::ranges::sort(warnings);
  warnings.erase(std::unique(warnings.begin(), warnings.end()), warnings.end());
  return warnings;
}

}  // namespace banyan
