#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gate/host.h"

namespace banyan {

/// What a program asks of an HTTP proxy. It is sent on as it was understood, never as it came, so that the user's proxy
/// cannot read another host into it.
struct ProxyRequest {
  std::string method;
  HostPort server;
  std::string path;
  std::string authorization;          // for the proxy
  std::vector<std::string> headers;   // those that are for the server
  std::optional<std::size_t> length;  // of its body
  bool chunked = false;

  /// Takes all up to the empty line. Nothing if it is malformed or ambiguous.
  static std::optional<ProxyRequest> parse(std::string_view head);

  bool is_tunnel() const { return method == "CONNECT"; }
  /// For one request on a connection of its own, to a proxy or to the server itself.
  std::string head(bool for_proxy) const;
};

}  // namespace banyan
