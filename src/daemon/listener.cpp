#include "daemon/listener.h"

#include <algorithm>

#include "os/background.h"
#include "os/socket.h"

namespace banyan {

Listener::Listener(Fd socket, Serve serve)
    : socket_(std::move(socket)), serve_(std::move(serve)), acceptor_([this] { accept_connections(); }) {}

void Listener::accept_connections() {
  constexpr std::size_t connection_limit = 512;
  while (wait_readable({stopping_.fd(), socket_.get()}) == 1) {
    Fd accepted = accept_from(socket_);
    const std::lock_guard lock(mutex_);
    connections_.remove_if([](const Connection& connection) { return connection.done.load(); });
    if (!accepted || connections_.size() >= connection_limit) continue;
    Connection& connection = connections_.emplace_back();
    connection.socket = std::move(accepted);
    connection.thread = std::jthread([this, &connection] {
      serve_(connection.socket);
      hang_up(connection.socket);
      connection.done = true;
    });
  }
}

std::size_t Listener::connection_count() const {
  const std::lock_guard lock(mutex_);
  return std::ranges::count_if(connections_, [](const Connection& connection) { return !connection.done; });
}

void Listener::stop() {
  std::call_once(stopped_, [&] {
    stopping_.raise();
    acceptor_.join();
    socket_.close();
    for (const Connection& connection : connections_) hang_up(connection.socket);
    for (Connection& connection : connections_) connection.thread.join();
  });
}

}  // namespace banyan
