#pragma once

#include <atomic>
#include <chrono>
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
  /// `admit` makes a client of a stranger who has shown a key. It returns false if the stranger has been sent away.
  using ServeStranger = std::function<void(const Fd& connection, const std::function<bool()>& admit)>;

  /// Takes a socket that listens, and that only clients can reach.
  Listener(Fd socket, const Serve& serve);
  /// For a socket that anyone on the machine can reach. Strangers have little time, and when there are too many the
  /// oldest makes way, so they can neither use up the daemon's threads nor keep the user out.
  Listener(Fd socket, ServeStranger serve);
  ~Listener() override { Listener::stop(); }

  std::size_t client_count() const;

  /// Hangs up on all clients and waits for their threads.
  void stop() override;

 private:
  enum class Standing : std::uint8_t { stranger, client, gone };

  struct Connection {
    bool change_stranger_to(Standing next);

    Fd socket;
    std::chrono::steady_clock::time_point since = std::chrono::steady_clock::now();
    std::atomic<Standing> standing;
    std::jthread thread;
  };

  Listener(Fd socket, ServeStranger serve, Standing newcomers);
  void accept_connections();
  void accept_connection();
  /// Returns whether any is left.
  bool send_strangers_away(std::size_t most_left);

  Fd socket_;
  ServeStranger serve_;
  Standing newcomers_;
  Wakeup stopping_;
  std::once_flag stopped_;
  mutable std::mutex mutex_;
  std::list<Connection> connections_;
  std::jthread acceptor_;
};

}  // namespace banyan
