#include "os/socket.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "base/error.h"
#include "os/restrictions.h"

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

/// A message of one byte and one descriptor.
struct DescriptorMessage {
  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{.msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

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

Fd listen_on_loopback(int port) {
  Fd listener(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int on = 1;
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  if (!listener || setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      listen(listener.get(), SOMAXCONN) != 0) {
    throw system_error(fmt::format("listen at 127.0.0.1:{}", port));
  }
  return listener;
}

std::set<int> listening_ports() {
  std::set<int> ports;
  for (const char* table : {"/proc/net/tcp", "/proc/net/tcp6"}) {
    std::ifstream rows(table);
    for (std::string row; std::getline(rows, row);) {
      std::string number;
      std::string local;
      std::string remote;
      std::string state;
      std::istringstream(row) >> number >> local >> remote >> state;
      if (state == "0A") ports.insert(std::stoi(local.substr(local.find(':') + 1), nullptr, 16));
    }
  }
  return ports;
}

int port_of(const Fd& listener) {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  if (getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size) != 0) throw system_error("find a port");
  return ntohs(address.sin_port);
}

std::pair<Fd, Fd> socket_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw system_error("make a socket pair");
  return {Fd(ends[0]), Fd(ends[1])};
}

void send_descriptor(const Fd& channel, const Fd& file) {
  DescriptorMessage message;
  const cmsghdr rights{CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
  const int number = file.get();
  std::memcpy(message.control.data(), &rights, sizeof rights);
  std::memcpy(&message.control[CMSG_LEN(0)], &number, sizeof number);
  if (sendmsg(channel.get(), &message.header, MSG_NOSIGNAL) < 0) throw system_error("pass a descriptor on");
}

Fd receive_descriptor(const Fd& channel) {
  DescriptorMessage message;
  if (recvmsg(channel.get(), &message.header, MSG_CMSG_CLOEXEC) <= 0 || message.header.msg_controllen == 0) return {};
  int number = -1;
  std::memcpy(&number, &message.control[CMSG_LEN(0)], sizeof number);
  return Fd(number);
}

bool comes_from_sandbox(const Fd& connection) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) return true;
  // A daemon that was itself started in a sandbox serves that sandbox.
  return is_marked_as_confined(peer.pid) && !is_marked_as_confined(0);
}

Fd accept_from(const Fd& listener) {
  sockaddr origin{};
  socklen_t origin_size = sizeof origin;
  Fd connection(accept4(listener.get(), &origin, &origin_size, SOCK_CLOEXEC));
  if (!connection && errno != ECONNABORTED && errno != EINTR) throw system_error("accept a connection");
  if (origin.sa_family == AF_INET) return connection;
  ucred peer{};
  socklen_t size = sizeof peer;
  if (!connection || getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) return {};
  return peer.uid == geteuid() ? std::move(connection) : Fd();
}

}  // namespace banyan
