#include "gate/unix_sockets.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "os/landlock.h"

namespace banyan {
namespace {

/// Empty for an abstract socket, and for another family.
std::string socket_path_in(const SocketAddress& address) {
  if (address.family() != AF_UNIX) return {};
  const std::string_view bytes(reinterpret_cast<const char*>(&address.storage) + offsetof(sockaddr_un, sun_path),
                               address.size - offsetof(sockaddr_un, sun_path));
  return std::string(bytes.substr(0, bytes.find('\0')));
}

std::string link_target(const std::string& link) {
  std::error_code error;
  const fs::path target = fs::read_symlink(link, error);
  if (error) fail_call(error.value());
  return target;
}

/// Whatever the path, it is looked for in the thread's own root.
Fd open_as_thread(pid_t thread, std::string path) {
  constexpr std::string_view through_descriptor = "/proc/self/fd/";
  if (path.starts_with(through_descriptor)) {
    const std::size_t end = std::min(path.find('/', through_descriptor.size()), path.size());
    const long number = std::strtol(path.c_str() + through_descriptor.size(), nullptr, 10);
    path.replace(0, end, link_target(fmt::format("/proc/{}/fd/{}", thread, number)));
  } else if (!path.starts_with('/')) {
    path = link_target(fmt::format("/proc/{}/cwd", thread)) + '/' + path;
  }
  const Fd root(open(fmt::format("/proc/{}/root", thread).c_str(), O_PATH | O_CLOEXEC));
  const open_how how{.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS};
  long opened = 0;
  // A rename anywhere on the machine makes the kernel give up on a path with `..`.
  while ((opened = syscall(SYS_openat2, root.get(), path.c_str(), &how, sizeof how)) < 0 && errno == EAGAIN) {
  }
  return Fd(static_cast<int>(checked(opened)));
}

/// These would send a lookup on. Refused, the C library turns to DNS, which the gate answers.
bool is_resolver_socket(std::string_view path) {
  constexpr auto folders = std::to_array<std::string_view>(
      {"/run/systemd/resolve/", "/run/systemd/resolve.hook/", "/run/nscd/", "/run/avahi-daemon/"});
  return std::ranges::any_of(folders, [&](std::string_view folder) { return path.find(folder) != std::string::npos; });
}

}  // namespace

CallResult connect_locally(TrappedCall& call, const Fd& socket, SocketAddress address) {
  const std::string path = socket_path_in(address);
  const int landlock = landlock_version();
  const bool kernel_may = landlock >= landlock_since::tcp;
  if (is_resolver_socket(path)) fail_call(ENOENT);
  if (landlock >= landlock_since::named_sockets || (kernel_may && path.empty())) return std::nullopt;
  if (path.empty()) return checked(connect(socket.get(), address.get(), address.size));

  Fd file;
  try {
    file = open_as_thread(call.thread(), path);
  } catch (const std::system_error&) {
    if (kernel_may) return std::nullopt;
    throw;
  }
  const std::string handle = fmt::format("/proc/self/fd/{}", file.get());
  if (is_resolver_socket(link_target(handle))) fail_call(ENOENT);
  if (kernel_may) return std::nullopt;
  sockaddr_un found{.sun_family = AF_UNIX};
  handle.copy(found.sun_path, sizeof found.sun_path - 1);
  return checked(connect(socket.get(), reinterpret_cast<const sockaddr*>(&found), sizeof found));
}

}  // namespace banyan
