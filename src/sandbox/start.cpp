#include "sandbox/start.h"

#include "base/error.h"
#include "sandbox/namespace_command.h"

namespace banyan {
namespace {

constexpr int start_attempts = 4;
constexpr int status_of_failed_sandbox = 1;
constexpr std::chrono::milliseconds mount_poll{1};
/// A mount can hang, on a lost network disk for instance. The caller can then still stop the command.
constexpr std::chrono::seconds mount_patience{5};

}  // namespace

void start_confined(const std::function<Command()>& plan,
                    const std::function<std::optional<int>(const Command&)>& start) {
  for (int attempt = 1;; ++attempt) {
    const Command command = plan();
    const auto may_repeat = [&] { return attempt < start_attempts && mounts_are_unfinished(command); };
    try {
      if (start(command) != status_of_failed_sandbox || !may_repeat()) return;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::failed || !may_repeat()) throw;
    }
  }
}

std::optional<int> await_sandbox(const Command& command, const Process& process) {
  const auto deadline = std::chrono::steady_clock::now() + mount_patience;
  while (mounts_are_unfinished(command) && std::chrono::steady_clock::now() < deadline) {
    if (const auto status = process.wait_for(mount_poll)) return status;
  }
  return std::nullopt;
}

}  // namespace banyan
