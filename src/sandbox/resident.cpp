#include "sandbox/resident.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/error.h"
#include "os/memory_file.h"
#include "os/process_output.h"
#include "os/socket.h"
#include "sandbox/namespace_command.h"

// The channel is a socket. The resident sends a byte when it is ready, and one with each exit status. The daemon sends
// four descriptors for each command: an order, stdin, stdout and stderr.
namespace banyan {
namespace {

constexpr int resident_channel = 3;
constexpr int status_of_killed = 128 + SIGKILL;

/// Returns the exit status. The locks are held only meanwhile, so that an idle sandbox keeps no view in use.
int carry_out_order(const Fd& file, const SpawnOptions& streams, std::vector<Fd>& locks) try {
  const SandboxOrder order = SandboxOrder::read(file);
  locks = order.hold_files();
  const Process process({order.argv, order.cwd, order.plan.env, order.umask}, streams);
  // As the first process it is the parent of all orphans, which must not pile up during a long command.
  for (siginfo_t ended{}; waitid(P_ALL, 0, &ended, WEXITED | WNOWAIT) == 0 && ended.si_pid != process.pid();) {
    waitpid(ended.si_pid, nullptr, 0);
  }
  return process.wait();
} catch (const Error& cause) {
  write_all(streams.err, std::string("banyan: ") + cause.what() + '\n');
  return 1;
}

std::optional<unsigned char> byte_from(const Fd& channel) {
  unsigned char byte = 0;
  return TEMP_FAILURE_RETRY(read(channel.get(), &byte, 1)) == 1 ? std::optional(byte) : std::nullopt;
}

}  // namespace

int serve_as_resident(const SandboxOrder& /*own*/) {
  // Anywhere else, ending all other processes would end the user's.
  if (getpid() != 1) return 2;
  const Fd channel(resident_channel);
  for (char status = 0; write(channel.get(), &status, 1) == 1;) {
    std::array<Fd, 4> files;
    for (Fd& file : files) {
      file = receive_descriptor(channel);
      if (!file) return 0;
    }
    std::vector<Fd> locks;
    status = static_cast<char>(carry_out_order(files[0], {files[1].get(), files[2].get(), files[3].get()}, locks));
    kill(-1, SIGKILL);
    while (waitpid(-1, nullptr, __WALL) > 0) {
    }
  }
  return 0;
}

ResidentSandbox::ResidentSandbox(SandboxPlan plan) {
  auto [own_end, other_end] = socket_pair();
  channel_ = std::move(own_end);
  plan.env.clear();
  plan.held_files.clear();
  Command command;
  command.extra_fds[resident_channel] = std::make_shared<const Fd>(std::move(other_end));
  process_.emplace(namespace_command(plan, std::move(command), std::nullopt, resident_argument), SpawnOptions());
}

bool ResidentSandbox::await_start(const RunOptions& options) const {
  const Wakeup cancelled;
  const std::stop_callback on_stop(options.stop, [&] { cancelled.raise(); });
  const int ready = wait_readable({channel_.get(), cancelled.fd()}, static_cast<int>(options.timeout.count()));
  throw_if_stopped(options.stop);
  return ready == 0 && byte_from(channel_).has_value();
}

ProcessResult ResidentSandbox::run(const Command& command, const SandboxPlan& plan, const RunOptions& options) {
  const SandboxOrder order{
      {.env = command.env, .held_files = plan.held_files}, command.argv, command.cwd, command.umask};
  is_busy_ = true;
  ProcessOutput output;
  send_descriptor(channel_, memory_file(order.bytes()));
  send_descriptor(channel_, memory_file(options.input));
  for (const Pipe& pipe : output.pipes) send_descriptor(channel_, pipe.write_end);
  ProcessResult result = output.collect(channel_.get(), options);
  const auto status = result.timed_out || result.truncated ? std::nullopt : byte_from(channel_);
  result.status = status ? *status : status_of_killed;
  is_busy_ = !status;
  return result;
}

bool ResidentSandbox::is_idle() const { return !is_busy_ && wait_readable({channel_.get()}, 0) < 0; }

}  // namespace banyan
