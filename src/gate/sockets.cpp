#include "gate/sockets.h"

#include <fcntl.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>

#include "base/error.h"
#include "base/thread.h"
#include "gate/trapped_call.h"

namespace banyan {
namespace {

constexpr int relay_pipe_size = 256 << 10;
/// For each address but the last.
constexpr timeval dial_patience{3, 0};

struct DiagnosisRequest {
  nlmsghdr header;
  inet_diag_req_v2 socket;
};

struct DiagnosisReply {
  nlmsghdr header;
  inet_diag_msg socket;
};

void set_timeout(const Fd& socket, timeval timeout) {
  setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
}

}  // namespace

bool blocks(const Fd& socket) { return (fcntl(socket.get(), F_GETFL) & O_NONBLOCK) == 0; }

std::optional<Endpoint> local_endpoint(const Fd& socket) {
  SocketAddress address;
  return getsockname(socket.get(), address.get(), &address.size) == 0 ? address.endpoint() : std::nullopt;
}

bool wait_on_socket(const Fd& socket, short events, int timeout_option, const WaitCheck& check) {
  using std::chrono::steady_clock;
  const auto limit = socket_option<timeval>(socket, SOL_SOCKET, timeout_option);
  const auto allowed = std::chrono::seconds(limit.tv_sec) + std::chrono::microseconds(limit.tv_usec);
  const auto began = steady_clock::now();
  for (pollfd watched{socket.get(), events, 0}; poll(&watched, 1, wait_check_ms) <= 0;) {
    if (allowed.count() > 0 && steady_clock::now() - began >= allowed) return false;
    check();
  }
  return true;
}

int connect_socket(const Fd& socket, const SocketAddress& address, const WaitCheck& check) {
  const int flags = fcntl(socket.get(), F_GETFL);
  const bool blocking = (flags & O_NONBLOCK) == 0;
  const auto attempt = [&] {
    if (blocking) fcntl(socket.get(), F_SETFL, flags | O_NONBLOCK);
    const int error = connect(socket.get(), address.get(), address.size) == 0 ? 0 : errno;
    if (blocking) fcntl(socket.get(), F_SETFL, flags);
    return error;
  };
  const int error = attempt();
  if (!blocking || (error != EINPROGRESS && error != EALREADY)) return error;
  return wait_on_socket(socket, POLLOUT, SO_SNDTIMEO, check) ? attempt() : error;
}

SocketCookie listener_at(const Endpoint& endpoint) {
  const bool v4 = endpoint.address.is_v4();
  DiagnosisRequest request{};
  request.header = {sizeof request, SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST};
  request.socket.sdiag_family = v4 ? AF_INET : AF_INET6;
  request.socket.sdiag_protocol = IPPROTO_TCP;
  inet_diag_sockid& id = request.socket.id;
  id.idiag_sport = htons(endpoint.port);
  id.idiag_if = loopback_interface;
  id.idiag_cookie[0] = id.idiag_cookie[1] = INET_DIAG_NOCOOKIE;
  std::memcpy(id.idiag_src, &endpoint.address.bytes[v4 ? 12 : 0], v4 ? 4 : 16);

  const Fd kernel(socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
  DiagnosisReply reply{};
  if (send(kernel.get(), &request, sizeof request, 0) < 0 || recv(kernel.get(), &reply, sizeof reply, 0) < 0) {
    throw system_error("ask the kernel who listens on a port");
  }
  if (reply.header.nlmsg_type != SOCK_DIAG_BY_FAMILY) return 0;
  return SocketCookie{reply.socket.id.idiag_cookie[1]} << 32 | reply.socket.id.idiag_cookie[0];
}

Fd dial(const std::vector<Address>& addresses, int port, const WaitCheck& check) {
  int error = EHOSTUNREACH;
  for (const Address& address : addresses) {
    const int family = address.is_v4() ? AF_INET : AF_INET6;
    Fd connection(socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (!connection) continue;
    if (&address != &addresses.back()) set_timeout(connection, dial_patience);
    error = connect_socket(connection, SocketAddress::of({address, port}, family), check);
    set_timeout(connection, {});
    if (error == 0) return connection;
  }
  fail_call(error);
}

void send_all(const Fd& socket, std::string_view bytes) {
  while (!bytes.empty()) {
    bytes.remove_prefix(checked(TEMP_FAILURE_RETRY(send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL))));
  }
}

void pass_bytes(const Fd& from, const Fd& to) {
  const int on = 1;
  setsockopt(to.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  const Pipe pipe = make_pipe();
  fcntl(pipe.write_end.get(), F_SETPIPE_SZ, relay_pipe_size);
  ssize_t held = 0;
  while (held == 0 && (held = splice(from.get(), nullptr, pipe.write_end.get(), nullptr, relay_pipe_size, 0)) > 0) {
    for (ssize_t sent = 0; held > 0 && (sent = splice(pipe.read_end.get(), nullptr, to.get(), nullptr, held, 0)) > 0;) {
      held -= sent;
    }
  }
  // A failure on the way in leaves nobody to take what comes the other way.
  shutdown(to.get(), held < 0 ? SHUT_RDWR : SHUT_WR);
}

void relay(const Fd& one, const Fd& other) {
  const std::jthread back = start_thread([&] { pass_bytes(other, one); });
  pass_bytes(one, other);
}

}  // namespace banyan
