#include "os/children.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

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

void become_program(std::vector<std::string> argv) {
  std::vector<char*> pointers(argv.size() + 1);
  std::ranges::transform(argv, pointers.begin(), [](std::string& word) { return word.data(); });
  execvp(argv.at(0).c_str(), pointers.data());
  throw system_error("run " + argv.front());
}

}  // namespace banyan
