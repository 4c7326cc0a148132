#include "sandbox/resident.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/error.h"
#include "base/text.h"
#include "os/memory_file.h"
#include "os/process_output.h"
#include "os/socket.h"
#include "sandbox/bubblewrap.h"

// The channel is a socket. The resident sends a byte when it is ready, and one with each exit status. The daemon sends
// four descriptors for each command: an order, stdin, stdout and stderr. An order is a list of fields that end in NUL,
// whose first letter says what they are.
namespace banyan {
namespace {

constexpr int resident_channel = 3;
constexpr int status_of_killed = 128 + SIGKILL;

std::string resident_order(const Command& command, const SandboxPlan& plan) {
  std::string order;
  const auto add = [&](char kind, std::string_view field) {
    if (field.find('\0') != std::string::npos) throw Error(ErrorKind::usage, "a command cannot contain a NUL byte");
    order.append(1, kind).append(field).push_back('\0');
  };
  for (const std::string& word : command.argv) add('a', word);
  for (const auto& [name, value] : command.env) add('e', (name + '=').append(value));
  for (const fs::path& file : plan.held_files) add('l', file.native());
  add('d', command.cwd.native());
  add('u', std::to_string(command.umask));
  return order;
}

Fd shared_lock_on(std::string_view file) {
  Fd held = open_file(file, O_RDONLY);
  struct flock lock{.l_type = F_RDLCK, .l_whence = SEEK_SET};
  if (fcntl(held.get(), F_OFD_SETLK, &lock) != 0) throw system_error("lock " + std::string(file));
  return held;
}

/// Returns the exit status. The locks are held only meanwhile, so that an idle sandbox keeps no view in use.
int carry_out_order(const Fd& order, const SpawnOptions& streams, std::vector<Fd>& locks) try {
  Command command;
  const std::string fields = read_all(order.get());
  for (const std::string_view field : split(fields, '\0')) {
    const std::string_view text = field.substr(1);
    if (field[0] == 'a') command.argv.emplace_back(text);
    if (field[0] == 'e') command.env.emplace(text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
    if (field[0] == 'l') locks.push_back(shared_lock_on(text));
    if (field[0] == 'd') command.env["PWD"] = command.cwd = text;
    if (field[0] == 'u') command.umask = static_cast<mode_t>(leading_number(text));
  }
  const Process process(command, streams);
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

int serve_as_resident() {
  // Anywhere else, ending all other processes would end the user's. Being undumpable keeps the channel from its
  // commands.
  if (getpid() != 1 || prctl(PR_SET_DUMPABLE, 0) != 0) return 2;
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

ResidentSandbox::ResidentSandbox(const fs::path& bubblewrap, SandboxPlan plan) {
  auto [own_end, other_end] = socket_pair();
  channel_ = std::move(own_end);
  plan.env.clear();
  plan.held_files.clear();
  Command command{{fs::path(confined_bin_directory) / "banyan", std::string(resident_argument)}};
  command.extra_fds[resident_channel] = std::make_shared<const Fd>(std::move(other_end));
  command = bubblewrap_command(bubblewrap, plan, std::move(command), std::nullopt);
  command.argv.insert(command.argv.begin() + 1, "--as-pid-1");
  process_.emplace(command, SpawnOptions());
}

bool ResidentSandbox::await_start(const RunOptions& options) const {
  const Wakeup cancelled;
  const std::stop_callback on_stop(options.stop, [&] { cancelled.raise(); });
  const int ready = wait_readable({channel_.get(), cancelled.fd()}, static_cast<int>(options.timeout.count()));
  throw_if_stopped(options.stop);
  return ready == 0 && byte_from(channel_).has_value();
}

ProcessResult ResidentSandbox::run(const Command& command, const SandboxPlan& plan, const RunOptions& options) {
  is_busy_ = true;
  ProcessOutput output;
  send_descriptor(channel_, memory_file(resident_order(command, plan)));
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
