#pragma once

#include <sys/socket.h>

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace banyan {

/// An IPv4 address is held in its mapped form, so that each address has one value.
struct Address {
  std::array<std::uint8_t, 16> bytes{};

  /// Takes every spelling that the C library does, such as `2130706433`, `0x7f.1` and `::ffff:7f00:1`.
  static std::optional<Address> parse(const std::string& text);
  static Address v4(std::uint32_t number);
  static Address loopback(bool v4);
  static Address any(bool v4);

  bool is_v4() const;
  /// Its last four bytes.
  std::uint32_t number() const;
  bool is_any() const { return *this == any(is_v4()); }
  /// What a connection to it reaches: the address that stands for any leads to loopback.
  Address destination() const { return is_any() ? loopback(is_v4()) : *this; }
  std::string text() const;

  auto operator<=>(const Address&) const = default;
};

struct Endpoint {
  Address address;
  int port = 0;
};

/// As the kernel takes and gives it.
struct SocketAddress {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;

  /// An IPv4 endpoint can be written for either family.
  static SocketAddress of(const Endpoint& endpoint, int family);

  int family() const { return storage.ss_family; }
  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage); }
  /// Nothing for another family, or if it is cut short.
  std::optional<Endpoint> endpoint() const;
};

enum class AddressClass {
  local,       // loopback, or one of the machine's own
  restricted,  // link-local, a cloud's metadata service, multicast or reserved
  remote,
};

AddressClass class_of(const Address& address, std::span<const Address> own);

/// Those of the machine's interfaces.
std::vector<Address> own_addresses();

}  // namespace banyan
