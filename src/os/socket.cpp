#include "os/socket.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.h"

namespace banyan {
namespace {

/// Calls `bind` or `connect` on a new socket. No descriptor, and `errno` set, if that fails.
Fd socket_at(const fs::path& path, int (*attach)(int, const sockaddr*, socklen_t)) {
  const Fd directory(open(path.parent_path().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!directory) return {};
  sockaddr_un address{.sun_family = AF_UNIX};
  fmt::format_to_n(address.sun_path, sizeof address.sun_path - 1, "/proc/self/fd/{}/{}", directory.get(),
                   path.filename().string());
  Fd endpoint(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!endpoint || attach(endpoint.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) return {};
  return endpoint;
}

}  // namespace

Fd listen_at(const fs::path& path) {
  unlink(path.c_str());
  Fd listener = socket_at(path, bind);
  if (!listener || listen(listener.get(), SOMAXCONN) != 0) throw system_error("listen at " + path.string());
  return listener;
}

Fd connect_to(const fs::path& path) {
  Fd connection = socket_at(path, connect);
  if (!connection && errno != ENOENT && errno != ECONNREFUSED) throw system_error("connect to " + path.string());
  return connection;
}

Fd accept_from(const Fd& listener) {
  Fd connection(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
  ucred peer{};
  socklen_t size = sizeof peer;
  if (!connection || getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) return {};
  return peer.uid == geteuid() ? std::move(connection) : Fd();
}

}  // namespace banyan
