#pragma once

#include <functional>

#include "sandbox/order.h"

namespace banyan {

/// With this first argument, Banyan's binary is the program that confines a command in namespaces.
inline constexpr std::string_view namespaces_argument = "--namespaces";

/// The command by which that runs `command` under the plan. `role` is the binary's first argument.
Command namespace_command(const SandboxPlan& plan, Command command, const std::optional<GateTicket>& gate = {},
                          std::string_view role = namespaces_argument);

/// Whether this is such a command that has not yet made all its mounts, or has failed to.
bool mounts_are_unfinished(const Command& command);

/// Takes the binary's arguments after its role. Makes the sandbox, and ends with the status of `first_process`, which
/// runs in there without any privilege.
[[noreturn]] void become_sandbox(const std::vector<std::string>& arguments,
                                 const std::function<int(const SandboxOrder&)>& first_process) noexcept;

/// The first process for `namespaces_argument`.
int run_as_child(const SandboxOrder& order);

}  // namespace banyan
