#include "os/process.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <future>
#include <mutex>

#include "base/error.h"
#include "base/thread.h"
#include "os/file_ban.h"
#include "os/landlock.h"
#include "os/memory_file.h"
#include "os/priority.h"
#include "os/process_output.h"

// glibc's other names, which ThreadSanitizer leaves alone. It would take `clone` for a fork and wreck the memory that
// is shared, and take the child's descriptors and signal handlers for the parent's.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" decltype(clone) __clone;
extern "C" decltype(dup2) __dup2;
extern "C" decltype(sigaction) __sigaction;
// NOLINTEND(readability-identifier-naming)

namespace banyan {
namespace {

/// A parent-death signal fires when the spawning thread ends, so one permanent thread spawns everything.
class Spawner {
 public:
  static void run(std::function<void()> work) {
    FileBan::check("a program");
    static auto* const spawner = new Spawner();
    std::packaged_task<void()> task(std::move(work));
    auto done = task.get_future();
    {
      const std::lock_guard lock(spawner->mutex_);
      spawner->queue_.push_back(std::move(task));
    }
    spawner->ready_.notify_one();
    done.get();
  }

 private:
  Spawner() {
    start_thread([this] { serve(); }).detach();
  }

  void serve() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, nullptr);
    std::unique_lock lock(mutex_);
    for (;;) {
      ready_.wait(lock, [&] { return !queue_.empty(); });
      queue_.front()();
      queue_.pop_front();
    }
  }

  std::mutex mutex_;
  std::condition_variable ready_;
  std::deque<std::packaged_task<void()>> queue_;
};

/// All that the child needs, prepared beforehand: it shares the parent's memory and may not allocate.
struct Launch {
  const Command& command;
  const SpawnOptions& options;
  fs::path program;
  std::vector<char*> argv;
  std::vector<char*> envp;
  std::vector<std::pair<int, int>> fds;  // the number in the child, and the parent's descriptor
  int error = 0;
  bool cwd_failed = false;
};

bool prepare_child(Launch& launch) {
  if (launch.options.own_session) setsid();
  if (!launch.options.detached) prctl(PR_SET_PDEATHSIG, SIGKILL);
  umask(launch.command.umask);
  launch.cwd_failed = chdir(launch.command.cwd.c_str()) != 0;
  if (launch.cwd_failed) return false;
  if (launch.command.without_abstract_sockets && !leave_abstract_sockets()) return false;

  // Moved out of the way first, since one's source may be another's destination.
  const int first_spare = launch.fds.back().first + 1;
  for (auto& entry : launch.fds) entry.second = fcntl(entry.second, F_DUPFD_CLOEXEC, first_spare);
  close_range(3, ~0U, CLOSE_RANGE_CLOEXEC);
  for (const auto& [number, source] : launch.fds) {
    if (__dup2(source, number) < 0) return false;
  }
  if (launch.options.own_terminal && ioctl(0, TIOCSCTTY, 0) != 0) return false;

  struct sigaction by_default{};
  by_default.sa_handler = SIG_DFL;
  for (int number = 1; number < NSIG; ++number) __sigaction(number, &by_default, nullptr);
  sigset_t none;
  sigemptyset(&none);
  return sigprocmask(SIG_SETMASK, &none, nullptr) == 0;
}

int become_child(void* argument) {
  auto& launch = *static_cast<Launch*>(argument);
  if (prepare_child(launch)) execve(launch.program.c_str(), launch.argv.data(), launch.envp.data());
  launch.error = errno;
  _exit(127);
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  for (auto& text : strings) {
    if (text.find('\0') != std::string::npos) throw Error(ErrorKind::usage, "a command cannot contain a NUL byte");
    pointers.push_back(text.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

int pass_file(Command& command, std::string_view content) {
  const int number = command.extra_fds.empty() ? 3 : command.extra_fds.rbegin()->first + 1;
  command.extra_fds[number] = std::make_shared<const Fd>(memory_file(content));
  return number;
}

Process::Process(const Command& command, const SpawnOptions& options) : options_(options) {
  const std::string& name = command.argv.at(0);
  const auto program = find_program(name, command.env);
  if (!program) throw Error(ErrorKind::not_found, "cannot run " + name + ": it is not on PATH");

  std::vector<std::string> arguments = command.argv;
  std::vector<std::string> variables;
  variables.reserve(command.env.size());
  for (const auto& [key, value] : command.env) variables.push_back((key + '=').append(value));
  const Fd null = open_file("/dev/null", O_RDWR);
  const auto or_null = [&](int fd) { return fd >= 0 ? fd : null.get(); };
  Launch launch{command,
                options,
                *program,
                null_terminated(arguments),
                null_terminated(variables),
                {{0, or_null(options.in)}, {1, or_null(options.out)}, {2, or_null(options.err)}}};
  for (const auto& [number, fd] : command.extra_fds) launch.fds.emplace_back(number, fd->get());

  const bool is_idle = is_idle_thread();
  Spawner::run([&] {
    alignas(16) static std::array<char, 65536> stack;
    int pidfd = -1;
    pid_ = __clone(become_child, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | CLONE_PIDFD | SIGCHLD, &launch,
                   &pidfd);
    if (pid_ < 0) throw system_error("run " + name);
    exit_fd_ = Fd(pidfd);
    // Not in the child, for whose `exec` all other starts wait.
    if (is_idle) make_idle(pid_);
  });
  if (launch.error != 0) {
    waitpid(pid_, nullptr, 0);
    errno = launch.error;
    throw system_error(launch.cwd_failed ? "enter " + command.cwd.string() : "run " + name);
  }
}

Process::~Process() {
  if (!options_.detached) signal(SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, options_.detached ? WNOHANG : 0));
}

int Process::wait() const {
  // Left unreaped until the destructor, so that its id cannot pass to a stranger whom `signal` would hit.
  siginfo_t info{};
  if (TEMP_FAILURE_RETRY(waitid(P_PID, pid_, &info, WEXITED | WNOWAIT)) != 0) throw system_error("wait for a process");
  return info.si_code == CLD_EXITED ? info.si_status : 128 + info.si_status;
}

std::optional<int> Process::wait_for(std::chrono::milliseconds timeout) const {
  if (wait_readable({exit_fd()}, static_cast<int>(timeout.count())) < 0) return std::nullopt;
  return wait();
}

void Process::signal(int number) const noexcept { kill(options_.own_session ? -pid_ : pid_, number); }

ProcessResult run_process(const Command& command, const RunOptions& options) {
  const Fd input = memory_file(options.input);
  ProcessOutput output;
  const Process process(command, {input.get(), output.pipes[0].write_end.get(), output.pipes[1].write_end.get()});
  ProcessResult result = output.collect(process.exit_fd(), options);
  process.signal(SIGKILL);
  result.status = process.wait();
  return result;
}

}  // namespace banyan
