#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gate/address.h"
#include "os/fd.h"

namespace banyan {

/// Called about ten times a second during a long wait, which it ends by throwing.
using WaitCheck = std::function<void()>;
inline constexpr int wait_check_ms = 100;

/// Its index, in every network namespace.
inline constexpr int loopback_interface = 1;

/// The kernel's name for a socket, which it never uses again.
using SocketCookie = std::uint64_t;

/// Zero if the socket has no such option.
template <class T = int>
T socket_option(const Fd& socket, int level, int name) {
  T value{};
  socklen_t size = sizeof value;
  return getsockopt(socket.get(), level, name, &value, &size) == 0 ? value : T{};
}

bool blocks(const Fd& socket);
std::optional<Endpoint> local_endpoint(const Fd& socket);

/// False once the time that the socket's `timeout_option` allows has passed.
bool wait_on_socket(const Fd& socket, short events, int timeout_option, const WaitCheck& check);

/// `connect`, with its `errno` as the result.
int connect_socket(const Fd& socket, const SocketAddress& address, const WaitCheck& check);

/// The socket that would accept a TCP connection to this endpoint of the machine; 0 if nothing listens there.
SocketCookie listener_at(const Endpoint& endpoint);

/// A TCP connection to the first of the addresses that answers. Fails as `fail_call` does.
Fd dial(const std::vector<Address>& addresses, int port, const WaitCheck& check);

/// Raises no SIGPIPE. Fails as `fail_call` does.
void send_all(const Fd& socket, std::string_view bytes);

/// Passes bytes in one direction until they end.
void pass_bytes(const Fd& from, const Fd& to);
/// In both.
void relay(const Fd& one, const Fd& other);

}  // namespace banyan
