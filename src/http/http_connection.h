#pragma once

#include <stop_token>

#include "api/services.h"
#include "http/page_keys.h"

namespace banyan {

/// Serves one browser connection, on this thread, until it ends: HTTP requests, or a WebSocket for a `PageLink`.
void serve_http(const Fd& connection, Services& services, PageKeys& keys, const std::stop_token& ending);

}  // namespace banyan
