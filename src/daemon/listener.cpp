#include "daemon/listener.h"

#include <algorithm>
#include <ranges>

#include "base/scope_exit.h"
#include "base/thread.h"
#include "os/background.h"
#include "os/socket.h"

namespace banyan {
namespace {

constexpr std::size_t connection_limit = 512;
constexpr std::size_t stranger_limit = 32;
constexpr std::chrono::seconds stranger_time{15};
constexpr int stranger_check_ms = 1000;
constexpr std::chrono::milliseconds pause_after_failure{10};

}  // namespace

Listener::Listener(Fd socket, const Serve& serve)
    : Listener(
          std::move(socket), [serve](const Fd& connection, const auto&) { serve(connection); }, Standing::client) {}

Listener::Listener(Fd socket, ServeStranger serve)
    : Listener(std::move(socket), std::move(serve), Standing::stranger) {}

Listener::Listener(Fd socket, ServeStranger serve, Standing newcomers)
    : socket_(std::move(socket)),
      serve_(std::move(serve)),
      newcomers_(newcomers),
      acceptor_(start_thread([this] { accept_connections(); })) {}

bool Listener::Connection::change_stranger_to(Standing next) {
  Standing expected = Standing::stranger;
  return standing.compare_exchange_strong(expected, next);
}

void Listener::accept_connections() {
  for (int ready = -1; ready != 0;) {
    const bool went_well = run_and_log_failure([&] {
      ready =
          wait_readable({stopping_.fd(), socket_.get()}, send_strangers_away(stranger_limit) ? stranger_check_ms : -1);
      if (ready == 1) accept_connection();
    });
    if (!went_well) std::this_thread::sleep_for(pause_after_failure);
  }
}

void Listener::accept_connection() {
  Fd accepted = accept_from(socket_);
  send_strangers_away(stranger_limit - 1);
  const std::lock_guard lock(mutex_);
  if (!accepted || connections_.size() >= connection_limit) return;
  Connection& connection = connections_.emplace_back();
  ScopeExit without_thread([&] { connections_.pop_back(); });
  connection.socket = std::move(accepted);
  connection.standing = newcomers_;
  connection.thread = start_thread([this, &connection] {
    const ScopeExit leave([&] {
      hang_up(connection.socket);
      connection.standing = Standing::gone;
    });
    serve_(connection.socket, [&] { return connection.change_stranger_to(Standing::client); });
  });
  without_thread.dismiss();
}

bool Listener::send_strangers_away(std::size_t most_left) {
  const std::lock_guard lock(mutex_);
  const auto too_early = std::chrono::steady_clock::now() - stranger_time;
  std::size_t left = 0;
  for (Connection& connection : std::views::reverse(connections_)) {
    if (connection.standing != Standing::stranger) continue;
    if (left < most_left && connection.since > too_early) {
      ++left;
    } else if (connection.change_stranger_to(Standing::gone)) {
      hang_up(connection.socket);
    }
  }
  // This waits for their threads, which frees the stacks.
  connections_.remove_if([](const Connection& connection) { return connection.standing == Standing::gone; });
  return left > 0;
}

std::size_t Listener::client_count() const {
  const std::lock_guard lock(mutex_);
  return std::ranges::count_if(connections_,
                               [](const Connection& connection) { return connection.standing == Standing::client; });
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
