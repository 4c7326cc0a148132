#include "os/keeper.h"

#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "base/error.h"
#include "base/thread.h"
#include "os/children.h"
#include "os/fd.h"
#include "os/process_tree.h"

namespace banyan {
namespace {

constexpr int sweep_rounds = 2000;

int wait_for_command(pid_t command, const Fd& lifeline) {
  sigset_t endings;
  sigemptyset(&endings);
  sigaddset(&endings, SIGCHLD);
  const Fd ended(signalfd(-1, &endings, SFD_CLOEXEC));
  std::array<char, sizeof(signalfd_siginfo)> report{};
  while (wait_readable({lifeline.get(), ended.get()}) == 1) {
    read_some(ended.get(), report);
    int status = 0;
    for (pid_t child = 0; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (child == command) return shell_status(status);
    }
  }
  return 128 + SIGKILL;
}

/// The children of each one killed become this process's own.
void kill_descendants() {
  for (int round = 0; round < sweep_rounds; ++round) {
    pid_t reaped = 0;
    while ((reaped = waitpid(-1, nullptr, WNOHANG)) > 0) {
    }
    if (reaped < 0) return;
    for (const pid_t child : children_of(getpid())) kill(child, SIGKILL);
    wait_readable({}, 1);
  }
}

}  // namespace

int keep_command(const std::function<void()>& become_command, const std::function<void()>& beside,
                 const std::function<void()>& clean_up) {
  Pipe lifeline = make_pipe();
  // A second process does the work, in a group of its own, so that killing the first or its group does not stop it.
  if (const pid_t keeper = fork_or_throw(); keeper > 0) return wait_for_child(keeper);
  lifeline.write_end.close();
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &before);
  if (setpgid(0, 0) != 0 || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) throw system_error("watch over a command");
  const pid_t command = fork_or_throw();
  if (command == 0) {
    sigprocmask(SIG_SETMASK, &before, nullptr);
    become_command();
  }
  const int status = run_and_log_failure(beside) ? wait_for_command(command, lifeline.read_end) : 1;
  kill_descendants();
  clean_up();
  _exit(status);
}

}  // namespace banyan
