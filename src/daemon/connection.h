#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>

#include "api/call.h"
#include "api/operation.h"
#include "daemon/protocol.h"

namespace banyan {

/// A client's connection to the daemon, or to its session's socket inside a sandbox. Calls may overlap.
class DaemonConnection {
 public:
  /// These run on the connection's own threads.
  struct Listeners {
    std::function<void(const std::string& text)> notice;
    std::function<std::optional<std::string>(const std::string& text)> ask;
    std::function<void(std::string_view text)> output;
    std::function<void(const std::string& text)> progress;
  };

  /// Connects on the first call, and starts the daemon if there is none.
  DaemonConnection(Caller caller, GlobalOptions options, Listeners listeners);
  ~DaemonConnection();

  /// Whether this process runs in a session's sandbox.
  bool bound_to_session() const;

  /// Makes later calls as if with `-s id` alone.
  void use_session(const std::string& id);

  Reply call(std::string_view operation, json::value arguments = json::object(), const std::stop_token& stop = {});
  /// `call`, read as the operation's reply struct.
  template <class Result>
  Result result_of(std::string_view operation, json::value arguments = json::object(),
                   const std::stop_token& stop = {}) {
    return from_json<Result>(call(operation, std::move(arguments), stop).data);
  }
  Reply call_tool(std::string_view name, json::value arguments, const std::stop_token& stop = {});

  /// Has the daemon serve the page for this caller, as `PageServer::open` says.
  PageAddress open_page(int port);

  /// Neither starts a daemon. `stop_daemon` returns once it has ended, with whether one ran.
  std::optional<DaemonStatus> daemon_status();
  bool stop_daemon();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace banyan
