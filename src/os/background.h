#pragma once

#include <sys/types.h>

#include <string>

#include "os/fd.h"

// What a long-lived process, and whoever starts and stops it, needs of the system.
namespace banyan {

/// Makes this process's files private, lifts its limit on descriptors, and returns what SIGTERM and SIGINT raise.
const Wakeup& become_daemon();

/// Closes stdout, on which the process that started this one waits.
void report_ready();

/// False if the process, which need not be a child, still runs after the timeout.
bool wait_for_exit(pid_t pid, int timeout_ms);

/// Differs between any two builds of the running binary.
std::string executable_identity();

/// Ends a connection in both directions, which wakes a thread that is stuck writing to it.
void hang_up(const Fd& connection) noexcept;

}  // namespace banyan
