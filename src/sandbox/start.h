#pragma once

#include <functional>

#include "os/process.h"

namespace banyan {

/// Plans a confined command and has `start` start it, and does both again if the sandbox fails before the command has
/// run. What a plan mounts can vanish at any moment, as a worktree or a pack does, and the next plan is without it.
/// `start` returns the exit status, or nothing if the command is running.
void start_confined(const std::function<Command()>& plan,
                    const std::function<std::optional<int>(const Command&)>& start);

/// For a `start` that does not wait for the command: waits for its sandbox, and returns the status if that failed.
std::optional<int> await_sandbox(const Command& command, const Process& process);

}  // namespace banyan
