#pragma once

#include <map>

#include "api/services.h"
#include "daemon/listener.h"
#include "daemon/protocol.h"
#include "http/page_keys.h"

namespace banyan {

/// Serves the page on loopback, from the first `banyan ui` on.
class PageServer {
 public:
  explicit PageServer(Services& services) : services_(services) {}
  ~PageServer() { stop(); }

  /// Listens at `port`, or at any if that is 0.
  PageAddress open(int port, Caller caller);

  std::size_t client_count() const;
  void stop();

 private:
  Services& services_;
  PageKeys keys_;
  std::stop_source ending_;
  mutable std::mutex mutex_;
  std::map<int, Listener> listeners_;
};

}  // namespace banyan
