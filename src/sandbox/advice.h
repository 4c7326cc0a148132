#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sandbox/sandbox.h"

namespace banyan {

/// Reads the output of a command that failed, and names the grants that would help, if the sandbox is a likely
/// cause. An agent reads the answer, so it does not tell whether a path outside the sandbox exists, unless as a key.
std::vector<std::string> suggest_grants(std::string_view output, const fs::path& cwd, const SandboxPolicy& policy);

}  // namespace banyan
