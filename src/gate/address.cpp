#include "gate/address.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <netinet/in.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "base/error.h"

namespace banyan {
namespace {

constexpr std::size_t v4_offset = 12;
/// An IPv6 address may be given without its last member, the scope.
constexpr socklen_t shortest_v6_size = 24;

bool starts_with_bytes(const Address& address, std::initializer_list<std::uint8_t> prefix) {
  return std::equal(prefix.begin(), prefix.end(), address.bytes.begin());
}

bool is_restricted_v4(std::uint32_t number) {
  constexpr std::uint32_t alibaba_metadata = 0x6464'64c8;
  constexpr std::uint32_t azure_metadata = 0xa83f'8110;
  constexpr std::uint32_t oracle_metadata = 0xc000'00c0;
  const std::uint32_t first = number >> 24;
  return first == 0 || first == 127 || first >= 224 || number >> 16 == 0xa9fe || number == alibaba_metadata ||
         number == azure_metadata || number == oracle_metadata;
}

bool is_restricted_v6(const Address& address) {
  const auto& bytes = address.bytes;
  const bool link_or_site_local = bytes[0] == 0xfe && bytes[1] >= 0x80;
  const bool metadata =
      starts_with_bytes(address, {0xfd, 0, 0x0e, 0xc2}) || starts_with_bytes(address, {0xfd, 0x20, 0, 0xce});
  // NAT64 and 6to4 lead to an IPv4 address.
  if (starts_with_bytes(address, {0, 0x64, 0xff, 0x9b})) return is_restricted_v4(address.number());
  if (starts_with_bytes(address, {0x20, 0x02})) {
    return is_restricted_v4(std::uint32_t{bytes[2]} << 24 | bytes[3] << 16 | bytes[4] << 8 | bytes[5]);
  }
  return bytes[0] == 0 || bytes[0] == 0xff || link_or_site_local || metadata;
}

}  // namespace

std::optional<Address> Address::parse(const std::string& text) {
  // `inet_aton` would stop at a space, and take what came before it.
  if (text.find_first_not_of("0123456789abcdefABCDEFxX.:") != std::string::npos) return std::nullopt;
  if (in_addr old{}; inet_aton(text.c_str(), &old) != 0) return v4(ntohl(old.s_addr));
  Address address;
  return inet_pton(AF_INET6, text.c_str(), address.bytes.data()) == 1 ? std::optional(address) : std::nullopt;
}

Address Address::v4(std::uint32_t number) {
  Address address;
  address.bytes[10] = address.bytes[11] = 0xff;
  const std::uint32_t ordered = htonl(number);
  std::memcpy(&address.bytes[v4_offset], &ordered, sizeof ordered);
  return address;
}

Address Address::loopback(bool v4) {
  Address address;
  address.bytes.back() = 1;
  return v4 ? Address::v4(INADDR_LOOPBACK) : address;
}

Address Address::any(bool v4) { return v4 ? Address::v4(0) : Address(); }

bool Address::is_v4() const { return starts_with_bytes(*this, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff}); }

std::uint32_t Address::number() const {
  std::uint32_t ordered = 0;
  std::memcpy(&ordered, &bytes[v4_offset], sizeof ordered);
  return ntohl(ordered);
}

std::string Address::text() const {
  std::array<char, INET6_ADDRSTRLEN> buffer{};
  return inet_ntop(is_v4() ? AF_INET : AF_INET6, &bytes[is_v4() ? v4_offset : 0], buffer.data(), buffer.size());
}

SocketAddress SocketAddress::of(const Endpoint& endpoint, int family) {
  SocketAddress address;
  if (family == AF_INET && endpoint.address.is_v4()) {
    const sockaddr_in in{AF_INET, htons(endpoint.port), {htonl(endpoint.address.number())}};
    std::memcpy(&address.storage, &in, address.size = sizeof in);
  } else {
    sockaddr_in6 in{AF_INET6, htons(endpoint.port)};
    std::memcpy(&in.sin6_addr, endpoint.address.bytes.data(), sizeof in.sin6_addr);
    std::memcpy(&address.storage, &in, address.size = sizeof in);
  }
  return address;
}

std::optional<Endpoint> SocketAddress::endpoint() const {
  if (sockaddr_in in{}; family() == AF_INET && size >= sizeof in) {
    std::memcpy(&in, &storage, sizeof in);
    return Endpoint{Address::v4(ntohl(in.sin_addr.s_addr)), ntohs(in.sin_port)};
  }
  if (family() != AF_INET6 || size < shortest_v6_size) return std::nullopt;
  sockaddr_in6 in{};
  std::memcpy(&in, &storage, sizeof in);
  Endpoint found{.port = ntohs(in.sin6_port)};
  std::memcpy(found.address.bytes.data(), &in.sin6_addr, sizeof in.sin6_addr);
  return found;
}

AddressClass class_of(const Address& address, std::span<const Address> own) {
  const Address reached = address.destination();
  const bool loopback = reached.is_v4() ? reached.number() >> 24 == 127 : reached == Address::loopback(false);
  if (loopback || std::ranges::count(own, reached) > 0) return AddressClass::local;
  const bool restricted = reached.is_v4() ? is_restricted_v4(reached.number()) : is_restricted_v6(reached);
  return restricted ? AddressClass::restricted : AddressClass::remote;
}

std::vector<Address> own_addresses() {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) throw system_error("list this machine's addresses");
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(first, freeifaddrs);
  std::vector<Address> addresses;
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    const int family = entry->ifa_addr != nullptr ? entry->ifa_addr->sa_family : AF_UNSPEC;
    if (family != AF_INET && family != AF_INET6) continue;
    SocketAddress address;
    std::memcpy(&address.storage, entry->ifa_addr, family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6));
    addresses.push_back(address.endpoint().value().address);
  }
  return addresses;
}

}  // namespace banyan
