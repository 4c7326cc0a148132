#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sandbox/sandbox.h"

namespace banyan {

/// Reads the output of a command that failed, and names the grants that would help, if the sandbox is a likely
/// cause. It never looks whether a path exists outside the sandbox, since an agent reads the answer.
std::vector<std::string> suggest_grants(std::string_view output, const fs::path& cwd, const SandboxPolicy& policy);

}  // namespace banyan
