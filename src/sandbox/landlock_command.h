#pragma once

#include "sandbox/landlock_layout.h"

namespace banyan {

/// With this first argument, Banyan's binary is the program that confines a command with Landlock.
inline constexpr std::string_view landlock_argument = "--under-landlock";

/// The command by which Banyan's binary runs `command` under the plan's layout.
Command landlock_command(const LandlockLayout& layout, const fs::path& scratch, const SandboxPlan& plan,
                         const std::optional<GateTicket>& gate, Command command);

/// That program. Takes what follows `landlock_argument`, and returns the exit status.
int run_under_landlock(std::vector<std::string> arguments) noexcept;

}  // namespace banyan
