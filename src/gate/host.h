#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace banyan {

/// Stands for 127.0.0.1 and ::1, however they are spelled.
inline constexpr std::string_view local_host = "localhost";

/// The one spelling of a name or an address: lower case, no final dot, no brackets, numbers in their usual form.
/// Nothing if it is neither.
std::optional<std::string> canonical_host(std::string_view text);

std::string lower_case(std::string_view text);

/// A destination, or with `*.` in front or no port, a set of them.
struct HostPort {
  std::string host;  // canonical
  int port = 0;      // 0 stands for all

  /// `example.com`, `*.example.com`, `localhost:5432` or `[2001:db8::1]:22`.
  static std::optional<HostPort> parse(std::string_view text);

  bool covers_host(std::string_view name) const;
  bool covers(const HostPort& other) const { return (port == 0 || port == other.port) && covers_host(other.host); }
  std::string text() const;

  auto operator<=>(const HostPort&) const = default;
};

struct Url {
  std::string scheme;
  std::string credentials;  // `user:password`, decoded
  HostPort server;          // with the scheme's port, if it names none
  std::string path;         // and all that follows it

  /// Nothing unless it names one server.
  static std::optional<Url> parse(std::string_view text);
};

}  // namespace banyan
