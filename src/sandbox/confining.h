#pragma once

#include "sandbox/sandbox.h"

// The steps of `confine`.
namespace banyan {

/// Nothing if this sandbox has no gate.
std::optional<GateTicket> gate_ticket(const SandboxPolicy& policy);

/// Sets the variables of a direction, and brings the git views up to date.
void prepare_for_sandbox(Command& command, const SandboxPolicy& policy);

Command confine_behind(const std::optional<GateTicket>& gate, Command command, const SandboxPolicy& policy,
                       std::vector<std::string>* warnings = nullptr);

}  // namespace banyan
