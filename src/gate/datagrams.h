#pragma once

#include <deque>
#include <map>
#include <memory>

#include "gate/daemon_link.h"
#include "gate/trapped_call.h"

namespace banyan {

/// A sandbox's UDP. A filter cannot see where `sendmsg` sends, so no program gets a real UDP socket. It gets one end of
/// a Unix socket pair that leads only to the gate, which supplies the addresses, answers lookups, and carries datagrams
/// between the sandbox's own sockets. All else is dropped and logged.
class Datagrams {
 public:
  explicit Datagrams(DaemonLink& daemon);

  struct Socket {
    Fd gate_end;
    int family = AF_INET;
    pid_t process = 0;  // that made it
    Endpoint local;
    std::optional<Endpoint> peer;
    std::deque<Endpoint> senders;  // of the datagrams that wait in it
    bool refusal_logged = false;
  };
  using SocketPointer = std::shared_ptr<Socket>;

  /// The call `socket`.
  CallResult open(TrappedCall& call);

  /// Null if the file is none of these sockets.
  SocketPointer find(const Fd& file);

  void bind(Socket& socket, const Endpoint& wanted);
  void connect(Socket& socket, const std::optional<Endpoint>& peer);
  /// To its peer if `to` is absent. Returns an `errno`.
  int send(const SocketPointer& from, std::optional<Endpoint> to, const std::string& bytes);
  /// Of the next datagram that waits in the socket.
  Endpoint sender(Socket& socket, bool remove);
  Endpoint local(const Socket& socket);
  std::optional<Endpoint> peer(const Socket& socket);

 private:
  void pump();
  SocketPointer bound_to(const Endpoint& endpoint);
  void assign_port(Socket& socket);
  void deliver(Socket& to, const Endpoint& from, const std::string& bytes);

  DaemonLink& daemon_;
  BoundedThreads lookups_{128};
  BoundedThreads pumps_{1};
  const Fd events_;
  std::recursive_mutex mutex_;
  std::map<SocketCookie, SocketPointer> sockets_;  // by the program's end
  int last_port_ = 0;
};

/// Any trapped call on one of those sockets, of which `file` is the program's end.
CallResult serve_datagram_call(TrappedCall& call, const Fd& file, Datagrams& datagrams,
                               const Datagrams::SocketPointer& socket);

inline constexpr std::size_t largest_datagram = 65'535;

}  // namespace banyan
