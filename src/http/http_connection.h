#pragma once

#include <functional>
#include <stop_token>

#include "api/services.h"
#include "http/page_keys.h"

namespace banyan {

/// Serves one browser connection, on this thread, until it ends: one HTTP request, or a WebSocket for a `PageLink`.
/// That opens only if `admit` agrees, which is called once the key has been checked.
void serve_http(const Fd& connection, Services& services, PageKeys& keys, const std::function<bool()>& admit,
                const std::stop_token& ending);

}  // namespace banyan
