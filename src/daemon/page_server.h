#pragma once

#include <map>

#include "api/services.h"
#include "daemon/listener.h"
#include "daemon/protocol.h"
#include "http/page_keys.h"

namespace banyan {

/// Serves the page on loopback, from the first `banyan ui` on, or for the tabs that an earlier daemon left.
class PageServer {
 public:
  explicit PageServer(Services& services) : services_(services), keys_(page_pass_file(services.directories)) {}
  ~PageServer() { stop(); }

  /// Listens at `port`, or at any if that is 0.
  PageAddress open(int port, Caller caller);

  /// Whether tabs of an earlier daemon may be open. `resume` listens for them again, and has them act as `caller`,
  /// since no environment is stored.
  bool awaits_resuming() const { return keys_.has_left_passes(); }
  void resume(Caller caller);
  /// For a daemon that ends with no tab open.
  void forget_tabs() { keys_.drop_passes(); }

  std::size_t client_count() const;
  void stop();

 private:
  int serve_at(Fd socket);

  Services& services_;
  PageKeys keys_;
  std::stop_source ending_;
  mutable std::mutex mutex_;
  std::map<int, Listener> listeners_;
};

}  // namespace banyan
