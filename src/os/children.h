#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

// For the small programs of one thread that stand around a confined command. All others use `Process`.
namespace banyan {

pid_t fork_or_throw();

/// The exit status, or 128 plus the signal, from what `waitpid` reports.
int shell_status(int status);

/// Returns that status. Other children that end meanwhile are reaped, since they may be adopted orphans.
int wait_for_child(pid_t child);

/// Whether a program leads a session of its own, and whether its stdin becomes that session's terminal.
enum class OwnSession : std::uint8_t { no, yes, with_terminal };

/// Replaces this process with the program, which is looked up in its PATH. If that fails, it says why and ends as a
/// shell's child would.
[[noreturn]] void become_program(std::vector<std::string> argv, OwnSession session);

}  // namespace banyan
