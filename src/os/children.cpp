#include "os/children.h"

#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "base/error.h"

namespace banyan {

pid_t fork_or_throw() {
  const pid_t child = fork();
  if (child < 0) throw system_error("start a process");
  return child;
}

int shell_status(int status) { return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status); }

int wait_for_child(pid_t child) {
  for (int status = 0;;) {
    const auto ended = TEMP_FAILURE_RETRY(waitpid(-1, &status, 0));
    if (ended < 0) throw system_error("wait for a process");
    if (ended == child) return shell_status(status);
  }
}

void become_program(std::vector<std::string> argv, OwnSession session) {
  constexpr int status_of_missing = 127;
  constexpr int status_of_unusable = 126;
  if (session != OwnSession::no && setsid() < 0) throw system_error("start a session");
  if (session == OwnSession::with_terminal && ioctl(STDIN_FILENO, TIOCSCTTY, 0) != 0)
    throw system_error("take the terminal");
  std::vector<char*> pointers(argv.size() + 1);
  std::ranges::transform(argv, pointers.begin(), [](std::string& word) { return word.data(); });
  execvp(argv.at(0).c_str(), pointers.data());
  const int status = errno == ENOENT ? status_of_missing : status_of_unusable;
  (void)std::fprintf(stderr, "banyan: %s\n", system_error("run " + argv.front()).what());
  _exit(status);
}

}  // namespace banyan
