#include "gate/host.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "base/text.h"
#include "gate/address.h"

namespace banyan {
namespace {

constexpr std::size_t longest_host_name = 253;
constexpr std::size_t longest_host_label = 63;

bool is_host_label(std::string_view label) {
  return !label.empty() && label.size() <= longest_host_label && label.front() != '-' &&
         label.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string_view::npos;
}

std::optional<int> port_in(std::string_view text) {
  int port = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), port);
  const bool whole = error == std::errc() && end == text.data() + text.size();
  return whole && port > 0 && port <= UINT16_MAX ? std::optional(port) : std::nullopt;
}

int port_of_scheme(std::string_view scheme) {
  constexpr auto ports = std::to_array<std::pair<std::string_view, int>>(
      {{"http", 80}, {"https", 443}, {"ws", 80}, {"wss", 443}, {"ssh", 22}, {"git", 9418}});
  if (scheme.starts_with("socks")) return 1080;
  for (const auto& [name, port] : ports) {
    if (name == scheme) return port;
  }
  return 0;
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = text.data() + at + 1;
    const bool escaped =
        text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += escaped ? static_cast<char>(byte) : text[at];
    if (escaped) at += 2;
  }
  return decoded;
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::optional<std::string> canonical_host(std::string_view text) {
  const bool bracketed = text.starts_with('[') && text.ends_with(']');
  if (bracketed) text = text.substr(1, text.size() - 2);
  if (text.ends_with('.')) text.remove_suffix(1);
  if (text.empty() || text.size() > longest_host_name || text.ends_with('.')) return std::nullopt;
  const std::string name = lower_case(text);
  if (const auto address = Address::parse(name)) {
    return address->destination() == Address::loopback(address->is_v4()) ? std::string(local_host) : address->text();
  }
  const auto labels = split(name, '.');
  // What ends in a number would be an address to some other program.
  const bool numeric =
      labels.back().find_first_not_of("0123456789") == std::string_view::npos || labels.back().starts_with("0x");
  if (bracketed || numeric || !std::ranges::all_of(labels, is_host_label)) return std::nullopt;
  return labels.back() == local_host ? std::string(local_host) : name;
}

std::optional<HostPort> HostPort::parse(std::string_view text) {
  std::optional<int> port = 0;
  const std::size_t colon = text.rfind(':');
  if (colon != std::string_view::npos && colon > 0 && (text.find(':') == colon || text[colon - 1] == ']')) {
    port = port_in(text.substr(colon + 1));
    text = text.substr(0, colon);
  }
  const bool wild = text.starts_with("*.");
  const auto host = canonical_host(text.substr(wild ? 2 : 0));
  if (!host || !port || (wild && Address::parse(*host))) return std::nullopt;
  return HostPort{wild && *host != local_host ? "*." + *host : *host, *port};
}

bool HostPort::covers_host(std::string_view name) const {
  return name == host || (host.starts_with('*') && name.ends_with(std::string_view(host).substr(1)));
}

std::string HostPort::text() const {
  if (port == 0) return host;
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port) : fmt::format("[{}]:{}", host, port);
}

std::optional<Url> Url::parse(std::string_view text) {
  const std::size_t scheme_end = text.find("://");
  if (scheme_end == std::string_view::npos) return std::nullopt;
  Url url;
  // As in `sparse+https` and `git+ssh`.
  const std::string_view scheme = text.substr(0, scheme_end);
  url.scheme = lower_case(scheme.substr(scheme.rfind('+') + 1));
  text.remove_prefix(scheme_end + 3);
  std::string_view authority = text.substr(0, text.find_first_of("/?#"));
  url.path = text.substr(authority.size());
  if (const std::size_t at = authority.rfind('@'); at != std::string_view::npos) {
    url.credentials = percent_decoded(authority.substr(0, at));
    authority.remove_prefix(at + 1);
  }
  const auto server = HostPort::parse(authority);
  if (!server || authority.starts_with('*')) return std::nullopt;
  url.server = *server;
  if (url.server.port == 0) url.server.port = port_of_scheme(url.scheme);
  return url.server.port != 0 ? std::optional(url) : std::nullopt;
}

}  // namespace banyan
