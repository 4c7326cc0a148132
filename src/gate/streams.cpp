#include "gate/streams.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/ioctl.h>

#include "gate/proxy.h"
#include "gate/socket_reader.h"
#include "gate/unix_sockets.h"

namespace banyan {
namespace {

constexpr std::size_t most_remembered_servers = 4096;

int family_of(const Fd& socket) { return socket_option(socket, SOL_SOCKET, SO_DOMAIN); }
bool is_internet(const Fd& socket) { return family_of(socket) == AF_INET || family_of(socket) == AF_INET6; }

std::uint64_t namespace_of(const Fd& socket) {
  return socket_option<std::uint64_t>(socket, SOL_SOCKET, SO_NETNS_COOKIE);
}

Fd new_stream(int family) { return Fd(static_cast<int>(checked(socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0)))); }

bool can_reach(const Fd& socket, const Address& address) {
  if (family_of(socket) == AF_INET) return address.is_v4();
  return !address.is_v4() || socket_option(socket, IPPROTO_IPV6, IPV6_V6ONLY) == 0;
}

CallResult result_of(int error) {
  if (error != 0) fail_call(error);
  return 0;
}

bool is_kept_to_loopback(const Fd& socket) {
  return socket_option(socket, SOL_SOCKET, SO_BINDTOIFINDEX) == loopback_interface;
}

/// Without the right to undo it, which takes a capability.
void keep_to_loopback(const Fd& socket) {
  if (is_kept_to_loopback(socket)) return;
  checked(setsockopt(socket.get(), SOL_SOCKET, SO_BINDTOIFINDEX, &loopback_interface, sizeof loopback_interface));
}

/// A program that has sent all it has to say may still wait for the answer.
void fail_if_abandoned(const Fd& program, pid_t process) {
  pollfd state{program.get(), POLLRDHUP, 0};
  int unread = 0;
  if (poll(&state, 1, 0) != 1) return;
  if (ioctl(program.get(), FIONREAD, &unread) != 0 || unread == 0 || process_of_thread(process) == 0) {
    fail_call(ECONNABORTED);
  }
}

void reset_on_close(const Fd& socket, bool reset) {
  const linger at_once{reset ? 1 : 0, 0};
  setsockopt(socket.get(), SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
}

/// Takes a verdict that waits for nothing more.
Fd open_upstream(const Verdict& verdict, const GateQuestion& question, const WaitCheck& check) {
  if (verdict.kind != Verdict::Kind::go) fail_call(verdict.error);
  if (!verdict.addresses.empty()) return dial(verdict.addresses, question.port, check);
  return tunnel_through(proxy_url(verdict.proxy).value(), {verdict.name, question.port}, check);
}

void answer_lookups(const Fd& program, const GateQuestion& connection, DaemonLink& daemon) {
  for (;;) {
    const std::string size = receive_exactly(program, 2);
    const std::size_t length = static_cast<unsigned char>(size[0]) << 8 | static_cast<unsigned char>(size[1]);
    const auto answer = daemon.look_up(receive_exactly(program, length), connection.process);
    if (!answer) return;
    send_all(program, std::string{static_cast<char>(answer->size() >> 8), static_cast<char>(answer->size())} + *answer);
  }
}

}  // namespace

Streams::Streams(DaemonLink& daemon) : daemon_(daemon), network_namespace_(namespace_of(new_stream(AF_INET))) {}

bool Streams::is_on_network(const Fd& socket) const {
  return is_internet(socket) && namespace_of(socket) == network_namespace_;
}

bool Streams::is_own_server(const Endpoint& endpoint) {
  if (class_of(endpoint.address, {}) != AddressClass::local) return false;
  const SocketCookie cookie = listener_at(endpoint);
  const std::lock_guard lock(mutex_);
  return servers_.contains(cookie);
}

CallResult Streams::connect(TrappedCall& call, const Fd& socket) {
  const SocketAddress address = call.read_address(call.argument(1), call.integer(2));
  if (!is_internet(socket)) return connect_locally(call, socket, address);
  const WaitCheck check = [&] { call.heed_signals(); };
  if (address.family() == AF_UNSPEC || !is_on_network(socket)) return result_of(connect_socket(socket, address, check));
  if (socket_option(socket, SOL_SOCKET, SO_PROTOCOL) != IPPROTO_TCP) fail_call(EACCES);
  const int family = family_of(socket);
  if (address.family() != family) fail_call(EAFNOSUPPORT);
  auto target = address.endpoint();
  if (!target) fail_call(EINVAL);
  target->address = target->address.destination();

  // Programs call again to learn how an attempt went. Should that end meanwhile, TCP cannot connect to multicast.
  const bool begun = socket_option<std::uint8_t>(socket, IPPROTO_TCP, TCP_INFO) != TCP_CLOSE;
  if (begun) target->address = Address::v4(INADDR_ALLHOSTS_GROUP);
  if (begun || is_own_server(*target)) {
    return result_of(connect_socket(socket, SocketAddress::of(*target, family), check));
  }
  return result_of(connect_as_told(socket, *target, process_of_thread(call.thread()), check));
}

int Streams::connect_as_told(const Fd& socket, const Endpoint& target, pid_t process, const WaitCheck& check) {
  GateQuestion question{GateQuestion::Kind::connection, target.address.text(), target.port, process};
  Verdict verdict = daemon_.ask(question, check);
  question.can_wait = true;
  if (verdict.kind == Verdict::Kind::later && blocks(socket)) verdict = daemon_.ask(question, check);

  switch (verdict.kind) {
    case Verdict::Kind::refused:
      return verdict.error;
    case Verdict::Kind::resolver:
      return connect_to_gate(socket, process, [=, this](const Fd& program, const WaitCheck& /*check*/) {
        answer_lookups(program, question, daemon_);
      });
    case Verdict::Kind::proxy:
      return connect_to_gate(socket, process, [=, this](const Fd& program, const WaitCheck& waiting) {
        stand_in_for_proxy(program, proxy_url(verdict.proxy).value(), process, daemon_, waiting);
      });
    case Verdict::Kind::later:
      return connect_to_gate(socket, process, [=, this](const Fd& program, const WaitCheck& waiting) {
        reset_on_close(program, true);
        const Fd upstream = open_upstream(daemon_.ask(question, waiting), question, waiting);
        reset_on_close(program, false);
        relay(program, upstream);
      });
    case Verdict::Kind::go:
      break;
  }
  if (verdict.addresses.size() == 1 && can_reach(socket, verdict.addresses[0])) {
    return connect_socket(socket, SocketAddress::of({verdict.addresses[0], target.port}, family_of(socket)), check);
  }
  const auto upstream = std::make_shared<Fd>(open_upstream(verdict, question, check));
  return connect_to_gate(socket, process,
                         [upstream](const Fd& program, const WaitCheck& /*check*/) { relay(program, *upstream); });
}

int Streams::connect_to_gate(const Fd& socket, pid_t process, Serve serve) {
  const Address loopback = Address::loopback(can_reach(socket, Address::loopback(true)));
  const int family = loopback.is_v4() ? AF_INET : AF_INET6;
  const Fd listener = new_stream(family);
  const SocketAddress anywhere = SocketAddress::of({loopback, 0}, family);
  checked(::bind(listener.get(), anywhere.get(), anywhere.size));
  checked(::listen(listener.get(), 8));
  const SocketAddress entrance = SocketAddress::of(local_endpoint(listener).value(), family_of(socket));
  const int error = connect_socket(socket, entrance, [] { fail_call(ETIMEDOUT); });
  if (error != 0 && error != EINPROGRESS) return error;

  const Endpoint expected = local_endpoint(socket).value();
  while (wait_readable({listener.get()}, 1000) == 0) {
    SocketAddress from;
    const auto program = std::make_shared<Fd>(accept4(listener.get(), from.get(), &from.size, SOCK_CLOEXEC));
    const auto origin = from.endpoint();
    // Any user of the machine can connect to the listener.
    if (!*program || !origin || origin->port != expected.port || origin->address != expected.address) continue;
    const auto work = [=, serve = std::move(serve)] { serve(*program, [&] { fail_if_abandoned(*program, process); }); };
    return relays_.start(work) ? error : ENOBUFS;
  }
  return ETIMEDOUT;
}

/// A server on an address of another interface could not be reached through loopback, so it is given all addresses.
CallResult Streams::bind(TrappedCall& call, const Fd& socket) const {
  if (!is_on_network(socket)) return std::nullopt;
  const auto wanted = call.read_address(call.argument(1), call.integer(2)).endpoint();
  if (!wanted || class_of(wanted->address, {}) == AddressClass::local ||
      class_of(wanted->address, own_addresses()) != AddressClass::local) {
    return std::nullopt;
  }
  const SocketAddress all = SocketAddress::of({Address::any(wanted->address.is_v4()), wanted->port}, family_of(socket));
  return checked(::bind(socket.get(), all.get(), all.size));
}

CallResult Streams::listen(TrappedCall& call, const Fd& socket) {
  if (!is_on_network(socket)) return checked(::listen(socket.get(), call.integer(1)));
  keep_to_loopback(socket);
  Endpoint place = local_endpoint(socket).value();
  place.address = place.address.destination();
  // With SO_REUSEPORT it could share the port of a server of the user's, which would then pass for the session's.
  const auto cookie = socket_option<SocketCookie>(socket, SOL_SOCKET, SO_COOKIE);
  const GateQuestion news{
      .kind = GateQuestion::Kind::listening, .host = place.address.text(), .port = place.port, .cookie = cookie};
  if (daemon_.ask(news).error == EADDRINUSE) fail_call(EADDRINUSE);
  {
    const std::lock_guard lock(mutex_);
    if (servers_.size() >= most_remembered_servers) servers_.erase(servers_.begin());
    servers_.insert(cookie);
  }
  checked(::listen(socket.get(), call.integer(1)));
  // Another thread may meanwhile have bound it to a link-local address, which brings its own device.
  if (is_kept_to_loopback(socket)) return 0;
  shutdown(socket.get(), SHUT_RDWR);
  fail_call(EPERM);
}

}  // namespace banyan
