#pragma once

#include <functional>

namespace banyan {

/// Does for a command what a PID namespace would: once it ends, or this process is killed, all that it started is
/// killed, and then `clean_up` runs. `become_command` runs in a new process and must not return. `beside` then runs in
/// an ancestor of that process, which has all signals blocked and ends with it.
/// Returns the command's exit status, or 128 plus its signal. This process must have one thread.
int keep_command(const std::function<void()>& become_command, const std::function<void()>& beside,
                 const std::function<void()>& clean_up);

}  // namespace banyan
