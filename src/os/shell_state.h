#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace banyan {

/// A known shell with no script and no command to run.
bool starts_interactive_shell(const std::vector<std::string>& argv);

/// Whether the shell to which this process has given a terminal runs nothing in its foreground.
bool shell_waits_at_prompt(pid_t starter);

}  // namespace banyan
