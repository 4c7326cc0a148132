#pragma once

#include <functional>
#include <stop_token>
#include <system_error>
#include <thread>
#include <type_traits>
#include <utility>

#include "base/error.h"

namespace banyan {

/// Runs work whose failure has nobody to go to, and writes that to stderr, which is the daemon's log. False if it
/// threw.
bool run_and_log_failure(const std::function<void()>& work) noexcept;

/// The only way to start a thread: an exception that left a plain one would end the daemon, and every session with it.
/// `work` may take a `std::stop_token`. Whoever waits for it must be released by a `ScopeExit`.
/// Throws `Error` if the system has no thread to give.
template <class Work>
std::jthread start_thread(Work work) try {
  return std::jthread([work = std::move(work)](const std::stop_token& stop) mutable {
    run_and_log_failure([&] {
      if constexpr (std::is_invocable_v<Work&, const std::stop_token&>) {
        work(stop);
      } else {
        work();
      }
    });
  });
} catch (const std::system_error& cause) {
  throw Error(ErrorKind::failed, std::string("cannot start a thread: ") + cause.what(),
              "End some sessions, or raise the limits on memory and processes (`ulimit -v`, `ulimit -u`).");
}

}  // namespace banyan
