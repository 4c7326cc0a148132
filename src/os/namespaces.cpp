#include "os/namespaces.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>

#include "base/error.h"
#include "os/children.h"
#include "os/files.h"

namespace banyan {
namespace {

void enter_user_namespace(int further_namespaces) {
  const uid_t user = geteuid();
  const gid_t group = getegid();
  if (unshare(CLONE_NEWUSER | further_namespaces) != 0) throw system_error("create namespaces");
  const auto set = [](const char* file, const std::string& text) { write_all(open_file(file, O_WRONLY).get(), text); };
  set("/proc/self/setgroups", "deny");
  set("/proc/self/uid_map", fmt::format("{0} {0} 1", user));
  set("/proc/self/gid_map", fmt::format("{0} {0} 1", group));
}

void raise_loopback() {
  const Fd control(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  ifreq device{.ifr_ifrn = {"lo"}};
  device.ifr_flags = IFF_UP;
  if (ioctl(control.get(), SIOCSIFFLAGS, &device) != 0) throw system_error("set up a loopback");
}

}  // namespace

int run_in_new_namespaces(bool own_network, const std::function<int()>& first_process) {
  enter_user_namespace(CLONE_NEWPID | CLONE_NEWIPC | (own_network ? CLONE_NEWNET : 0));
  if (own_network) raise_loopback();
  Pipe lifeline = make_pipe();
  if (const pid_t first = fork_or_throw(); first > 0) return wait_for_child(first);

  // The pipe tells of a parent that died too early for the signal.
  lifeline.write_end.close();
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || wait_readable({lifeline.read_end.get()}, 0) == 0) _exit(1);
  lifeline.read_end.close();
  // This memory came to be outside, so no capability in a namespace opens it.
  if (prctl(PR_SET_DUMPABLE, 0) != 0) throw system_error("hide a process's memory");
  if (unshare(CLONE_NEWNS) != 0 || mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) != 0)
    throw system_error("create a namespace for mounts");
  _exit(first_process());
}

}  // namespace banyan
