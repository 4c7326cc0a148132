#include "sandbox/sandbox.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "gate/gate.h"
#include "sandbox/backend.h"
#include "sandbox/bubblewrap.h"
#include "sandbox/direction_variables.h"
#include "sandbox/git_views.h"
#include "sandbox/landlock_command.h"
#include "sandbox/own_commands.h"
#include "sandbox/plan.h"
#include "sandbox/residents.h"
#include "sandbox/start.h"
#include "sandbox/toolchains.h"

namespace banyan {
namespace {

std::optional<GateTicket> gate_ticket(const SandboxPolicy& policy) {
  if (!policy.enabled || !policy.gate || network_access(policy.settings) != NetworkAccess::guarded) return std::nullopt;
  require_gate_support();
  return policy.gate(sandbox_backend(policy).is_landlock());
}

void prepare_for_sandbox(Command& command, const SandboxPolicy& policy) {
  command.env.erase(session_socket_variable);
  if (!policy.direction.directory.empty()) activate_copied_environments(policy.scope, command.env);
  include_worktree_settings(policy.direction, command.env);
  if (policy.direction.port != 0)
    command.env["BANYAN_PORT"] = command.env["PORT"] = std::to_string(policy.direction.port);
  exchange_git(policy);
}

/// Nothing if the command needs a sandbox of its own.
std::optional<ProcessResult> run_in_resident(Command command, const SandboxPolicy& policy, const RunOptions& options) {
  if (policy.residents == nullptr || !can_mount(policy) || !command.extra_fds.empty()) return std::nullopt;
  prepare_for_sandbox(command, policy);
  return policy.residents->run(sandbox_backend(policy).bubblewrap,
                               plan_sandbox(policy, command.env, false, command.cwd), command, options);
}

Command confine_behind(const std::optional<GateTicket>& gate, Command command, const SandboxPolicy& policy) {
  prepare_for_sandbox(command, policy);
  if (!policy.enabled) {
    if (!policy.session_socket.empty()) command.env[session_socket_variable] = policy.session_socket;
    return command;
  }
  const SandboxBackend backend = sandbox_backend(policy);
  const SandboxPlan plan = plan_sandbox(policy, command.env, backend.is_landlock(), command.cwd);
  if (!backend.is_landlock()) return bubblewrap_command(backend.bubblewrap, plan, std::move(command), gate);
  const fs::path scratch = new_scratch_directory(policy);
  const LandlockLayout layout = lay_out_for_landlock(plan, scratch, own_directories(policy));
  return landlock_command(layout, scratch, plan.network == NetworkAccess::open, gate, std::move(command));
}

}  // namespace

Command confine(Command command, const SandboxPolicy& policy) {
  return confine_behind(gate_ticket(policy), std::move(command), policy);
}

fs::path confined_executable(const SandboxPolicy& policy) {
  return can_mount(policy) ? fs::path(confined_bin_directory) / "banyan" : own_executable();
}

fs::path confined_socket(const SandboxPolicy& policy, const fs::path& socket) {
  return can_mount(policy) ? confined_socket_directory / socket.filename() : socket;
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
    // Banyan reads and writes such an index in the repository, and must not be left with a stale one.
    const bool has_own_index = command.env.contains("GIT_INDEX_FILE");
    if (has_own_index) exchange_git(policy, true);
    const auto gate = policy.runs_hooks || may_use_network(command) ? gate_ticket(policy) : std::nullopt;
    auto result = gate ? std::nullopt : run_in_resident(command, policy, options);
    if (!result) {
      start_confined([&] { return confine_behind(gate, command, policy); },
                     [&](const Command& confined) { return result.emplace(run_process(confined, options)).status; });
    }
    exchange_git(policy, has_own_index);
    return std::move(result).value();
  };
}

std::optional<fs::path> find_trusted_program(const std::string& name, const Environment& env,
                                             const SandboxPolicy& policy) {
  std::vector<fs::path> untrusted = untrusted_paths(policy);
  // The system's directories stay read-only beneath a root at `/`.
  std::erase(untrusted, "/");
  MountTable table({}, std::move(untrusted));
  const std::string search_path = variable(env, "PATH") + ':' + system_search_path;
  for (const auto directory : split(search_path, ':')) {
    auto program = find_program(name, {{"PATH", std::string(directory)}});
    if (!program) continue;
    const auto real = table.resolve(*program);
    if (real && table.is_trusted(*real) && !lies_in_checkout(real->parent_path(), policy.caller.home())) return program;
  }
  return std::nullopt;
}

std::vector<std::string> sandbox_warnings(const SandboxPolicy& policy) {
  if (!policy.enabled) return policy.hiding.warnings;
  const SandboxBackend backend = sandbox_backend(policy);
  const SandboxPlan plan = plan_sandbox(policy, policy.caller.env, backend.is_landlock());
  std::vector<std::string> warnings = plan.warnings;
  if (backend.is_landlock()) {
    warnings.push_back(
        fmt::format("the sandbox is Landlock, since bubblewrap cannot run here (`banyan doctor` says why): {}",
                    landlock_shortcomings()));
    std::ranges::move(lay_out_for_landlock(plan, new_scratch_directory(policy), own_directories(policy)).warnings,
                      std::back_inserter(warnings));
  }
  std::ranges::sort(warnings);
  warnings.erase(std::unique(warnings.begin(), warnings.end()), warnings.end());
  return warnings;
}

}  // namespace banyan
