#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>

namespace banyan {

enum class Priority : std::uint8_t {
  normal,
  low,   // a tenth of a busy core: for work under locks that others may wait for
  idle,  // only the processor and disk time that nobody wants
};

/// Waits for the work, and throws what it threw. It gets a thread of its own, since a priority cannot be raised again.
/// The threads that it starts have the same priority, and so have the processes of idle work.
void run_at(Priority priority, const std::function<void()>& work);

bool is_idle_thread();
void make_idle(pid_t process);

}  // namespace banyan
