#include "sandbox/sandbox.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "gate/gate.h"
#include "sandbox/backend.h"
#include "sandbox/confining.h"
#include "sandbox/direction_variables.h"
#include "sandbox/git_views.h"
#include "sandbox/landlock_command.h"
#include "sandbox/namespace_command.h"
#include "sandbox/plan.h"
#include "sandbox/toolchains.h"

namespace banyan {
namespace {

/// `layout` is that for Landlock, if that is the backend.
std::vector<std::string> warnings_of(const SandboxPlan& plan, const std::optional<LandlockLayout>& layout) {
  std::vector<std::string> warnings = plan.warnings;
  if (layout) {
    warnings.push_back(
        fmt::format("the sandbox is Landlock, since namespaces cannot be used here (`banyan doctor` says why): {}",
                    landlock_shortcomings()));
    std::ranges::copy(layout->warnings, std::back_inserter(warnings));
  }
  std::ranges::sort(warnings);
  warnings.erase(std::unique(warnings.begin(), warnings.end()), warnings.end());
  return warnings;
}

}  // namespace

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

Command confine_behind(const std::optional<GateTicket>& gate, Command command, const SandboxPolicy& policy,
                       std::vector<std::string>* warnings) {
  prepare_for_sandbox(command, policy);
  if (!policy.enabled) {
    if (warnings != nullptr) *warnings = policy.hiding.warnings;
    if (!policy.session_socket.empty()) command.env[session_socket_variable] = policy.session_socket;
    return command;
  }
  const SandboxBackend backend = sandbox_backend(policy);
  SandboxPlan plan = plan_sandbox(policy, command.env, backend.is_landlock(), command.cwd);
  plan.own_session = policy.own_session;
  const fs::path scratch = backend.is_landlock() ? new_scratch_directory(policy) : fs::path();
  std::optional<LandlockLayout> layout;
  if (backend.is_landlock()) layout = lay_out_for_landlock(plan, scratch, own_directories(policy));
  if (warnings != nullptr) *warnings = warnings_of(plan, layout);
  if (!layout) return namespace_command(plan, std::move(command), gate);
  return landlock_command(*layout, scratch, plan, gate, std::move(command));
}

Command confine(Command command, const SandboxPolicy& policy, std::vector<std::string>* warnings) {
  return confine_behind(gate_ticket(policy), std::move(command), policy, warnings);
}

fs::path confined_executable(const SandboxPolicy& policy) {
  return can_mount(policy) ? fs::path(confined_bin_directory) / "banyan" : own_executable();
}

fs::path confined_socket(const SandboxPolicy& policy, const fs::path& socket) {
  return can_mount(policy) ? confined_socket_directory / socket.filename() : socket;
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
  if (!backend.is_landlock()) return warnings_of(plan, std::nullopt);
  return warnings_of(plan, lay_out_for_landlock(plan, new_scratch_directory(policy), own_directories(policy)));
}

}  // namespace banyan
