#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

#include "session/session.h"

namespace banyan {

/// Serves each connection to a socket on a thread of its own.
class Listener : public SessionPart {
 public:
  using Serve = std::function<void(const Fd& connection)>;

  /// Takes a socket that listens.
  Listener(Fd socket, Serve serve);
  ~Listener() override { Listener::stop(); }

  std::size_t connection_count() const;

  /// Hangs up on all clients and waits for their threads.
  void stop() override;

 private:
  struct Connection {
    Fd socket;
    std::atomic<bool> done = false;
    std::jthread thread;
  };

  void accept_connections();

  Fd socket_;
  Serve serve_;
  Wakeup stopping_;
  std::once_flag stopped_;
  mutable std::mutex mutex_;
  std::list<Connection> connections_;
  std::jthread acceptor_;
};

}  // namespace banyan
