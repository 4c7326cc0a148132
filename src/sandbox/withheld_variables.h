#pragma once

#include <string>
#include <vector>

#include "sandbox/sandbox.h"

namespace banyan {

/// Takes the credentials out of an environment, but for those that are granted or are the policy's own, and returns
/// the variables' names. A package manager's variable loses only the login, since without the address of a private
/// registry it would take packages of the same names from the public one.
std::vector<std::string> withhold_credentials(Environment& env, const SandboxPolicy& policy);

/// The names of the caller's variables that a command does not get as they are.
std::vector<std::string> withheld_variables(const SandboxPolicy& policy);

/// Whether a name matches one of these, in which `*` stands for any text.
bool matches_variable(const std::string& name, const std::vector<std::string>& patterns);

}  // namespace banyan
