#include "gate/gate.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>

#include "base/error.h"
#include "base/thread.h"
#include "gate/datagrams.h"
#include "gate/filter.h"
#include "gate/streams.h"
#include "os/children.h"
#include "os/landlock.h"
#include "os/restrictions.h"
#include "os/socket.h"

namespace banyan {
namespace {

constexpr int most_idle_workers = 2;

/// One worker at a time waits for a call, and hands that job on before it serves the call, which may take long.
class Gate {
 public:
  Gate(Fd listener, GateTicket ticket) : listener_(std::move(listener)), daemon_(std::move(ticket)) {}

  void work() {
    for (++idle_;;) {
      std::unique_lock lock(receiving_);
      auto call = TrappedCall::receive(listener_);
      lock.unlock();
      if (!call) return;
      if (--idle_ == 0) workers_.start([this] { work(); });
      answer(*call);
      if (idle_ >= most_idle_workers) return;
      ++idle_;
    }
  }

 private:
  void answer(TrappedCall& call) try { call.finish(serve(call), 0); } catch (const std::system_error& failure) {
    call.finish(0, failure.code().value());
  } catch (const std::exception&) {
    call.finish(0, ENETDOWN);
  }

  CallResult serve(TrappedCall& call) {
    if (call.number() == SYS_socket) return datagrams_.open(call);
    const Fd file = call.take(call.integer(0));
    if (!file) fail_call(EBADF);
    if (const auto socket = datagrams_.find(file)) return serve_datagram_call(call, file, datagrams_, socket);
    if (call.number() == SYS_connect) return streams_.connect(call, file);
    if (call.number() == SYS_bind) return streams_.bind(call, file);
    if (call.number() == SYS_listen) return streams_.listen(call, file);
    return std::nullopt;
  }

  const Fd listener_;
  DaemonLink daemon_;
  Streams streams_{daemon_};
  Datagrams datagrams_{daemon_};
  BoundedThreads workers_{512};
  std::mutex receiving_;
  std::atomic<int> idle_ = 0;
};

void lift_descriptor_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

[[noreturn]] void become_gate(GateEnds& ends, GateTicket ticket, pid_t parent) {
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) _exit(0);
  // Whoever reads the command's output waits for all who hold its pipes.
  const int null = open("/dev/null", O_RDWR);  // NOLINT(android-cloexec-open)
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(null, stream);
  ends.keep(std::move(ticket));
  for (;;) pause();
}

}  // namespace

GateEnds::GateEnds() { std::tie(inner_, outer_) = socket_pair(); }

void GateEnds::enter(bool stay_readable) {
  outer_.close();
  forbid_own_tcp_connections();
  send_descriptor(inner_, install_gate_filter(stay_readable));
  inner_.close();
}

void GateEnds::keep(GateTicket ticket) {
  inner_.close();
  // The calls that it makes for the sandbox must get no further than the sandbox's own.
  mark_as_confined();
  lift_descriptor_limit();
  start_thread([channel = std::move(outer_), ticket = std::move(ticket)] {
    drop_privileges();
    Fd listener = receive_descriptor(channel);
    // Never destroyed, since its threads run until the process ends.
    if (listener) (new Gate(std::move(listener), ticket))->work();  // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks)
  }).detach();
}

void go_behind_gate(GateTicket ticket) {
  GateEnds ends;
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &before);
  const pid_t parent = getpid();
  if (fork_or_throw() == 0) become_gate(ends, std::move(ticket), parent);
  sigprocmask(SIG_SETMASK, &before, nullptr);
  ends.enter(false);
}

void require_gate_support() {
  const Pipe probe = make_pipe();
  if (file_of_process(getpid(), probe.read_end.get())) return;
  throw Error(ErrorKind::refused,
              "the network cannot be guarded: the system forbids the call pidfd_getfd, as Docker does by default",
              "Start the container with `--cap-add SYS_PTRACE`. Or set sandbox.network to true, which leaves the "
              "network open, or to false.");
}

}  // namespace banyan
