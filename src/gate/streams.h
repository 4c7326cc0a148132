#pragma once

#include "gate/daemon_link.h"
#include "gate/trapped_call.h"

namespace banyan {

/// A sandbox's TCP. The gate makes each call on its copy of the program's own socket, with the address that it has
/// read and checked. So the socket keeps its options and its place in an event loop, and no byte passes the gate.
///
/// Only what cannot be settled at once is relayed: a connection that waits for the user without blocking its thread,
/// one to a stand-in address, and one to the user's proxy.
class Streams {
 public:
  explicit Streams(DaemonLink& daemon);

  CallResult connect(TrappedCall& call, const Fd& socket);
  CallResult bind(TrappedCall& call, const Fd& socket) const;
  CallResult listen(TrappedCall& call, const Fd& socket);

 private:
  using Serve = std::function<void(const Fd& program, const WaitCheck& check)>;

  /// False too for one in a network namespace that the sandbox has made, which leads nowhere.
  bool is_on_network(const Fd& socket) const;
  bool is_own_server(const Endpoint& endpoint);
  int connect_as_told(const Fd& socket, const Endpoint& target, pid_t process, const WaitCheck& check);
  /// Connects the socket to the gate itself, which serves the other end on a thread.
  int connect_to_gate(const Fd& socket, pid_t process, Serve serve);

  DaemonLink& daemon_;
  const std::uint64_t network_namespace_;
  BoundedThreads relays_{1024};
  std::mutex mutex_;
  std::set<SocketCookie> servers_;
};

}  // namespace banyan
