#include "daemon/page_server.h"

#include <fmt/format.h>

#include "base/error.h"
#include "http/http_connection.h"
#include "os/socket.h"

namespace banyan {
namespace {

/// A browser keeps drafts and the theme by port, so an earlier daemon's is tried first.
Fd listen_at_usual_port(const fs::path& note) {
  try {
    return listen_on_loopback(std::stoi(read_file(note).value_or("")));
  } catch (const std::exception&) {
    Fd socket = listen_on_loopback(0);
    replace_file(note, std::to_string(port_of(socket)));
    return socket;
  }
}

}  // namespace

int PageServer::serve_at(Fd socket) {
  const int port = port_of(socket);
  listeners_.try_emplace(port, std::move(socket), [this](const Fd& connection, const std::function<bool()>& admit) {
    serve_http(connection, services_, keys_, admit, ending_.get_token());
  });
  return port;
}

void PageServer::resume(Caller caller) {
  const std::lock_guard lock(mutex_);
  if (ending_.stop_requested() || !awaits_resuming()) return;
  caller.cwd = caller.home();
  keys_.take_over(caller, [this](int port) {
    try {
      if (!listeners_.contains(port)) serve_at(listen_on_loopback(port));
      return true;
    } catch (const Error&) {
      return false;
    }
  });
}

PageAddress PageServer::open(int port, Caller caller) {
  resume(caller);
  const std::lock_guard lock(mutex_);
  if (ending_.stop_requested()) throw Error(ErrorKind::failed, "the daemon is ending", "Try again.");
  if (port == 0 && !listeners_.empty()) port = listeners_.begin()->first;
  if (!listeners_.contains(port)) {
    port = serve_at(port != 0 ? listen_on_loopback(port)
                              : listen_at_usual_port(services_.directories.runtime / "page-port"));
  }
  const PageGrant grant = keys_.issue(std::move(caller));
  // A browser sends no fragment to any server.
  const std::string address = fmt::format("http://127.0.0.1:{}/#key=", port);
  return {address + grant.key, address + grant.ticket, port};
}

std::size_t PageServer::client_count() const {
  const std::lock_guard lock(mutex_);
  std::size_t count = 0;
  for (const auto& [port, listener] : listeners_) count += listener.client_count();
  return count;
}

void PageServer::stop() {
  const std::lock_guard lock(mutex_);
  ending_.request_stop();
  listeners_.clear();
}

}  // namespace banyan
