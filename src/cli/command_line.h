#pragma once

#include <string>
#include <vector>

namespace banyan {

/// Runs `banyan ARGUMENTS` and returns the exit status: 0 done, 1 refused or failed, 2 usage.
int run_command_line(std::vector<std::string> arguments);

}  // namespace banyan
