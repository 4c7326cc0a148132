#include "os/restrictions.h"

#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/error.h"

namespace banyan {
namespace {

// The kernel has ignored this limit since Linux 2.4, and only a capability can raise it.
constexpr auto marking_limit = RLIMIT_LOCKS;

}  // namespace

void drop_privileges() {
  // It fails at once for all but root, who alone could use them.
  for (int capability = 0; prctl(PR_CAPBSET_DROP, capability, 0, 0, 0) == 0;) ++capability;
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
  if (syscall(SYS_capset, &header, none.data()) != 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) {
    throw system_error("drop privileges");
  }
}

void mark_as_confined() {
  const rlimit none{};
  if (setrlimit(marking_limit, &none) != 0) throw system_error("mark a process");
}

bool is_marked_as_confined(pid_t process) {
  rlimit limit{};
  return prlimit(process, marking_limit, nullptr, &limit) == 0 ? limit.rlim_max == 0 : errno == ESRCH;
}

}  // namespace banyan
