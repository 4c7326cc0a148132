#pragma once

#include <string>
#include <vector>

#include "sandbox/sandbox.h"

namespace banyan {

/// Makes a command that the user chose able to start in the sandbox: read grants for the install of its program, of
/// the program's interpreter and of a script that is its first operand. Other arguments grant nothing.
void grant_program(const std::vector<std::string>& argv, const SandboxPolicy& policy, std::vector<Grant>& grants);

}  // namespace banyan
