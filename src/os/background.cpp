#include "os/background.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/error.h"
#include "os/files.h"

namespace banyan {

const Wakeup& become_daemon() {
  umask(077);
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 65536));
  setrlimit(RLIMIT_NOFILE, &files);
  // The limits on nesting suit this size, whatever `ulimit -s` says.
  constexpr std::size_t stack_size = 8 << 20;
  pthread_attr_t threads;
  pthread_attr_init(&threads);
  pthread_attr_setstacksize(&threads, stack_size);
  pthread_setattr_default_np(&threads);
  pthread_attr_destroy(&threads);

  static const Wakeup terminated;
  for (const int number : {SIGTERM, SIGINT}) (void)std::signal(number, [](int) { terminated.raise(); });
  return terminated;
}

void report_ready() { dup2(open_file("/dev/null", O_WRONLY).get(), STDOUT_FILENO); }

bool wait_for_exit(pid_t pid, int timeout_ms) {
  const Fd process(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
  return !process || wait_readable({process.get()}, timeout_ms) == 0;
}

std::string executable_identity() {
  struct stat status{};
  if (stat("/proc/self/exe", &status) != 0) throw system_error("examine /proc/self/exe");
  return fmt::format("{}-{}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

void hang_up(const Fd& connection) noexcept { shutdown(connection.get(), SHUT_RDWR); }

}  // namespace banyan
