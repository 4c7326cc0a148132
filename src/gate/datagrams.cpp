#include "gate/datagrams.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/stat.h>

#include "gate/filter.h"

namespace banyan {
namespace {

constexpr int first_free_port = 32'768;
constexpr int free_port_count = 28'000;
constexpr std::size_t most_datagram_sockets = 4096;
constexpr std::size_t most_waiting_datagrams = 4096;

bool shares_network_namespace(pid_t thread) {
  struct stat own{};
  struct stat other{};
  checked(stat("/proc/self/ns/net", &own));
  checked(stat(fmt::format("/proc/{}/ns/net", thread).c_str(), &other));
  return own.st_ino == other.st_ino;
}

bool is_closed(const Datagrams::Socket& socket) {
  pollfd state{socket.gate_end.get(), 0, 0};
  return poll(&state, 1, 0) == 1;
}

/// Giving a number closes what is open under it, so it is taken only where the program's own files have not nearly
/// got to.
int give_as_datagram(TrappedCall& call, const Fd& file, bool close_on_exec) {
  constexpr int margin = 8;
  for (int block = 0;; block += descriptor_block) {
    const int first = block + datagram_number_bits;
    bool crowded = false;
    for (int number = first - margin; number < first; ++number) crowded = crowded || call.take(number);
    for (int number = block + descriptor_block - 1; !crowded && number >= first; --number) {
      if (call.take(number)) continue;
      // Past the program's limit on descriptors, a socket under any number still serves most lookups.
      const int given = call.give(file, number, close_on_exec);
      return given >= 0 ? given : static_cast<int>(checked(call.give(file, std::nullopt, close_on_exec)));
    }
  }
}

/// What the kernel would send from. Connecting a UDP socket sends nothing.
Address source_for(const Endpoint& peer, int family) {
  if (peer.port == dns_port) return Address::loopback(peer.address.is_v4());
  const Fd probe(socket(family, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  const SocketAddress address = SocketAddress::of(peer, family);
  checked(connect(probe.get(), address.get(), address.size));
  return local_endpoint(probe).value().address;
}

}  // namespace

Datagrams::Datagrams(DaemonLink& daemon) : daemon_(daemon), events_(epoll_create1(EPOLL_CLOEXEC)) {}

CallResult Datagrams::open(TrappedCall& call) {
  // No other thread can move this one to another namespace, or change the arguments, which are numbers.
  if (!shares_network_namespace(call.thread())) return std::nullopt;
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | (call.integer(1) & SOCK_NONBLOCK), 0, ends.data()));
  const Fd program_end(ends[0]);
  const auto socket = std::make_shared<Socket>();
  socket->gate_end = Fd(ends[1]);
  socket->family = call.integer(0);
  socket->process = process_of_thread(call.thread());
  socket->local.address = Address::any(socket->family == AF_INET);

  // Also keeps two threads of a program from being given one number.
  const std::lock_guard lock(mutex_);
  if (sockets_.size() >= most_datagram_sockets) fail_call(ENOBUFS);
  pumps_.start([this] { pump(); });
  const auto cookie = socket_option<SocketCookie>(program_end, SOL_SOCKET, SO_COOKIE);
  epoll_event interest{.events = EPOLLIN | EPOLLRDHUP, .data = {.u64 = cookie}};
  checked(epoll_ctl(events_.get(), EPOLL_CTL_ADD, socket->gate_end.get(), &interest));
  sockets_[cookie] = socket;
  return give_as_datagram(call, program_end, (call.integer(1) & SOCK_CLOEXEC) != 0);
}

Datagrams::SocketPointer Datagrams::find(const Fd& file) {
  const auto cookie = socket_option<SocketCookie>(file, SOL_SOCKET, SO_COOKIE);
  const std::lock_guard lock(mutex_);
  const auto found = sockets_.find(cookie);
  return found != sockets_.end() ? found->second : nullptr;
}

/// Takes what programs send with `write`, or under another number, and forgets the sockets that they close.
void Datagrams::pump() {
  std::string buffer(largest_datagram, '\0');
  for (epoll_event event{};;) {
    if (epoll_wait(events_.get(), &event, 1, -1) != 1) continue;
    std::unique_lock lock(mutex_);
    const SocketCookie cookie = event.data.u64;
    const SocketPointer socket = sockets_.at(cookie);
    const ssize_t size = recv(socket->gate_end.get(), buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (size > 0) {
      lock.unlock();
      send(socket, std::nullopt, buffer.substr(0, size));
    } else if ((event.events & (EPOLLHUP | EPOLLRDHUP)) != 0) {
      epoll_ctl(events_.get(), EPOLL_CTL_DEL, socket->gate_end.get(), nullptr);
      sockets_.erase(cookie);
    }
  }
}

Datagrams::SocketPointer Datagrams::bound_to(const Endpoint& endpoint) {
  for (const auto& [cookie, socket] : sockets_) {
    const Address& bound = socket->local.address;
    if (socket->local.port != endpoint.port || endpoint.port == 0) continue;
    const bool takes_all = bound.is_any() && (!bound.is_v4() || endpoint.address.is_v4());
    if ((takes_all || bound == endpoint.address || endpoint.address.is_any()) && !is_closed(*socket)) return socket;
  }
  return nullptr;
}

void Datagrams::assign_port(Socket& socket) {
  while (socket.local.port == 0) {
    last_port_ = (last_port_ + 1) % free_port_count;
    if (!bound_to({Address::any(true), first_free_port + last_port_})) socket.local.port = first_free_port + last_port_;
  }
}

void Datagrams::bind(Socket& socket, const Endpoint& wanted) {
  const std::lock_guard lock(mutex_);
  if (socket.local.port != 0) fail_call(EINVAL);
  // One for each family may share a port.
  if (const auto holder = bound_to(wanted); holder && holder->family == socket.family) fail_call(EADDRINUSE);
  socket.local = wanted;
  assign_port(socket);
}

/// Resolvers connect to every address of a host, only to learn its route. So nothing is refused until it is sent.
void Datagrams::connect(Socket& socket, const std::optional<Endpoint>& peer) {
  const Address source = peer ? source_for(*peer, socket.family) : Address::any(socket.family == AF_INET);
  const std::lock_guard lock(mutex_);
  socket.peer = peer;
  socket.refusal_logged = false;
  if (!peer || socket.local.address.is_any()) socket.local.address = source;
  assign_port(socket);
}

int Datagrams::send(const SocketPointer& from, std::optional<Endpoint> to, const std::string& bytes) {
  std::unique_lock lock(mutex_);
  const bool to_peer = !to;
  if (to_peer) to = from->peer;
  if (!to) return EDESTADDRREQ;
  assign_port(*from);
  const Endpoint target{to->address.destination(), to->port};
  const SocketPointer receiver = bound_to(target);
  if (receiver && (class_of(target.address, {}) == AddressClass::local ||
                   class_of(target.address, own_addresses()) == AddressClass::local)) {
    deliver(*receiver, {from->local.address.is_any() ? target.address : from->local.address, from->local.port}, bytes);
    return 0;
  }
  if (to->port == dns_port && DnsQuery::parse(bytes)) {
    lookups_.start([=, this] { deliver(*from, *to, daemon_.look_up(bytes, from->process).value()); });
    return 0;
  }
  if (to_peer && std::exchange(from->refusal_logged, true)) return EPERM;
  lock.unlock();
  daemon_.ask({GateQuestion::Kind::datagram, target.address.text(), target.port, from->process});
  return EPERM;
}

void Datagrams::deliver(Socket& to, const Endpoint& from, const std::string& bytes) {
  const std::lock_guard lock(mutex_);
  if (::send(to.gate_end.get(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL) < 0 || to.peer) return;
  if (to.senders.size() >= most_waiting_datagrams) to.senders.pop_front();
  to.senders.push_back(from);
}

Endpoint Datagrams::sender(Socket& socket, bool remove) {
  const std::lock_guard lock(mutex_);
  if (socket.senders.empty()) return socket.peer.value_or(socket.local);
  const Endpoint first = socket.senders.front();
  if (remove) socket.senders.pop_front();
  return first;
}

Endpoint Datagrams::local(const Socket& socket) {
  const std::lock_guard lock(mutex_);
  return socket.local;
}

std::optional<Endpoint> Datagrams::peer(const Socket& socket) {
  const std::lock_guard lock(mutex_);
  return socket.peer;
}

}  // namespace banyan
