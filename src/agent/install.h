#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "agent/builtin_profiles.h"

namespace banyan {

/// The agent's program, if `install_agent` has put the pinned version in place.
std::optional<fs::path> installed_program(const BuiltinProfile& agent, const Directories& directories);

/// Installs the pinned version with the caller's npm. One that fails or is cancelled leaves nothing behind.
void install_agent(const BuiltinProfile& agent, const Directories& directories, const Caller& caller,
                   const std::stop_token& stop);

/// Removes every version that Banyan installed, and returns whether there was one. Logins and history stay.
bool uninstall_agent(const BuiltinProfile& agent, const Directories& directories);

}  // namespace banyan
