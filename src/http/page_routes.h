#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "http/page_keys.h"

namespace banyan {

/// The parts of an HTTP request that decide its answer.
struct PageRequest {
  std::string method;
  std::string target;
  std::string host;
  std::string origin;
  std::string authorization;
  std::string protocols;  // of a WebSocket, whose request can carry no other header of the page's choosing
};

struct PageResponse {
  unsigned status = 200;
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
  std::optional<Caller> socket_caller;  // if set, the request becomes a WebSocket whose calls are made as this caller
};

inline constexpr const char* page_protocol = "banyan.v1";

/// Checks Host, Origin and the key, and finds what was asked for.
PageResponse route_page_request(const PageRequest& request, int port, PageKeys& keys);

}  // namespace banyan
