// The system calls on a stand-in for a UDP socket.
#include <net/if.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include <algorithm>
#include <climits>

#include "gate/datagrams.h"

namespace banyan {
namespace {

std::uint64_t as_number(const void* pointer) { return reinterpret_cast<std::uint64_t>(pointer); }

class DatagramCall {
 public:
  DatagramCall(TrappedCall& call, const Fd& file, Datagrams& datagrams, const Datagrams::SocketPointer& socket)
      : call_(call), file_(file), datagrams_(datagrams), socket_(socket) {}

  CallResult serve() {
    switch (call_.number()) {
      case SYS_bind:
        datagrams_.bind(*socket_, endpoint_at(call_.argument(1), call_.integer(2)));
        return 0;
      case SYS_connect:
        return connect();
      case SYS_sendto:
        return send(call_.argument(4), call_.integer(5), gather({buffer_argument()}));
      case SYS_sendmsg:
        return send_message(call_.argument(1));
      case SYS_sendmmsg:
        return send_messages();
      case SYS_recvfrom:
        return receive({buffer_argument()}, call_.integer(3), call_.argument(4), call_.argument(5)).first;
      case SYS_recvmsg:
        return receive_message(call_.argument(1), call_.integer(2));
      case SYS_recvmmsg:
        if (call_.integer(2) == 0) return 0;
        set_length(call_.argument(1), receive_message(call_.argument(1), call_.integer(3)));
        return 1;
      case SYS_getsockname:
        return write_endpoint(call_.argument(1), call_.argument(2), datagrams_.local(*socket_));
      case SYS_getpeername:
        return write_endpoint(call_.argument(1), call_.argument(2), datagrams_.peer(*socket_));
      case SYS_setsockopt:
        return call_.integer(1) == SOL_SOCKET && call_.integer(2) != SO_REUSEPORT ? CallResult() : 0;
      case SYS_getsockopt:
        return get_option();
      case SYS_ioctl:
        return describe_interface();
      default:
        fail_call(EOPNOTSUPP);
    }
  }

 private:
  struct Buffer {
    std::uint64_t pointer;
    std::size_t size;
  };

  Buffer buffer_argument() const { return {call_.argument(1), call_.argument(2)}; }

  std::vector<Buffer> buffers_of(const msghdr& message) const {
    if (message.msg_iovlen > IOV_MAX) fail_call(EMSGSIZE);
    std::vector<Buffer> buffers;
    buffers.reserve(message.msg_iovlen);
    for (std::size_t index = 0; index < message.msg_iovlen; ++index) {
      buffers.push_back(call_.read_value<Buffer>(as_number(message.msg_iov) + (index * sizeof(iovec))));
    }
    return buffers;
  }

  std::string gather(const std::vector<Buffer>& buffers) const {
    std::string bytes;
    for (const auto& [pointer, size] : buffers) {
      if (size > largest_datagram - bytes.size()) fail_call(EMSGSIZE);
      bytes += call_.read(pointer, size);
    }
    return bytes;
  }

  Endpoint endpoint_at(std::uint64_t pointer, std::uint32_t size) const {
    const auto endpoint = call_.read_address(pointer, size).endpoint();
    if (!endpoint || (socket_->family == AF_INET && !endpoint->address.is_v4())) fail_call(EAFNOSUPPORT);
    return *endpoint;
  }

  long write_endpoint(std::uint64_t pointer, std::uint64_t size_pointer,
                      const std::optional<Endpoint>& endpoint) const {
    if (!endpoint) fail_call(ENOTCONN);
    const SocketAddress address = SocketAddress::of(*endpoint, socket_->family);
    call_.write_sized(pointer, size_pointer, {reinterpret_cast<const char*>(address.get()), address.size});
    return 0;
  }

  long connect() {
    const bool ends = call_.read_address(call_.argument(1), call_.integer(2)).family() == AF_UNSPEC;
    datagrams_.connect(*socket_, ends ? std::nullopt : std::optional(endpoint_at(call_.argument(1), call_.integer(2))));
    return 0;
  }

  long send(std::uint64_t address, std::uint32_t address_size, const std::string& bytes) {
    const auto to =
        address != 0 && address_size != 0 ? std::optional(endpoint_at(address, address_size)) : std::nullopt;
    if (const int error = datagrams_.send(socket_, to, bytes); error != 0) fail_call(error);
    return static_cast<long>(bytes.size());
  }

  long send_message(std::uint64_t pointer) {
    const auto message = call_.read_value<msghdr>(pointer);
    return send(as_number(message.msg_name), message.msg_namelen, gather(buffers_of(message)));
  }

  void set_length(std::uint64_t entry, long length) const {
    call_.write_value(entry + offsetof(mmsghdr, msg_len), static_cast<unsigned>(length));
  }

  long send_messages() {
    const int count = std::clamp(call_.integer(2), 0, IOV_MAX);
    for (int index = 0; index < count; ++index) {
      const std::uint64_t entry = call_.argument(1) + (index * sizeof(mmsghdr));
      set_length(entry, send_message(entry));
    }
    return count;
  }

  /// The call's result, and whether the datagram was cut short.
  std::pair<long, bool> receive(const std::vector<Buffer>& buffers, int flags, std::uint64_t address,
                                std::uint64_t address_size) {
    if ((flags & MSG_ERRQUEUE) != 0) fail_call(EAGAIN);
    std::string bytes(largest_datagram, '\0');
    ssize_t size = 0;
    while ((size = recv(file_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT | (flags & MSG_PEEK))) < 0) {
      if (errno != EAGAIN) fail_call(errno);
      const bool waits = (flags & MSG_DONTWAIT) == 0 && blocks(file_);
      if (!waits || !wait_on_socket(file_, POLLIN, SO_RCVTIMEO, [&] { call_.heed_signals(); })) fail_call(EAGAIN);
    }
    const Endpoint sender = datagrams_.sender(*socket_, (flags & MSG_PEEK) == 0);
    std::string_view left(bytes.data(), size);
    for (const auto& [pointer, room] : buffers) {
      call_.write(pointer, left.substr(0, room));
      left.remove_prefix(std::min(room, left.size()));
    }
    if (address != 0) write_endpoint(address, address_size, sender);
    return {(flags & MSG_TRUNC) != 0 ? size : size - static_cast<long>(left.size()), !left.empty()};
  }

  long receive_message(std::uint64_t pointer, int flags) {
    const auto message = call_.read_value<msghdr>(pointer);
    const auto [size, cut] =
        receive(buffers_of(message), flags, as_number(message.msg_name), pointer + offsetof(msghdr, msg_namelen));
    call_.write_value(pointer + offsetof(msghdr, msg_controllen), std::size_t{0});
    call_.write_value(pointer + offsetof(msghdr, msg_flags), cut ? int{MSG_TRUNC} : 0);
    return size;
  }

  CallResult get_option() const {
    int value = 0;
    if (call_.integer(1) == SOL_SOCKET) {
      const int name = call_.integer(2);
      if (name == SO_TYPE) value = SOCK_DGRAM;
      if (name == SO_DOMAIN) value = socket_->family;
      if (name == SO_PROTOCOL) value = IPPROTO_UDP;
      if (value == 0) return std::nullopt;
    }
    call_.write_sized(call_.argument(3), call_.argument(4), {reinterpret_cast<const char*>(&value), sizeof value});
    return 0;
  }

  /// Programs ask a UDP socket for an interface's addresses, which a Unix socket does not know.
  CallResult describe_interface() const {
    const int request = call_.integer(1);
    if (request != SIOCGIFADDR && request != SIOCGIFDSTADDR && request != SIOCGIFBRDADDR && request != SIOCGIFNETMASK) {
      return std::nullopt;
    }
    auto interface = call_.read_value<ifreq>(call_.argument(2));
    checked(ioctl(Fd(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)).get(), request, &interface));
    call_.write_value(call_.argument(2), interface);
    return 0;
  }

  TrappedCall& call_;
  const Fd& file_;
  Datagrams& datagrams_;
  const Datagrams::SocketPointer& socket_;
};

}  // namespace

CallResult serve_datagram_call(TrappedCall& call, const Fd& file, Datagrams& datagrams,
                               const Datagrams::SocketPointer& socket) {
  return DatagramCall(call, file, datagrams, socket).serve();
}

}  // namespace banyan
