#include "daemon/connection.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <atomic>

#include "api/hints.h"
#include "os/background.h"
#include "os/process.h"
#include "os/socket.h"
#include "rpc/peer.h"
#include "sandbox/sandbox.h"

namespace banyan {

/// A socket and the conversation on it.
struct DaemonWire {
  DaemonWire(Fd connected, const DaemonConnection::Listeners& listeners)
      : socket(std::move(connected)), peer(socket.get(), socket.get(), options_for(listeners)) {
    peer.start([this] { ended = true; });
  }

  static Peer::Options options_for(const DaemonConnection::Listeners& listeners) {
    return {.on_request =
                [&listeners](const std::string&, const json::value& params, const std::stop_token&) {
                  const auto line = listeners.ask ? listeners.ask(string_at(params, "text")) : std::nullopt;
                  return line ? json::value(*line) : json::value();
                },
            .on_notification =
                [&listeners](const std::string& method, const json::value& params) {
                  if (method == "notice" && listeners.notice) listeners.notice(string_at(params, "text"));
                  if (method == "event" && listeners.progress && string_at(params, "type") == "progress") {
                    listeners.progress(string_at(params, "text"));
                  }
                },
            .raw_bytes = true,
            .unlimited = true,
            .on_lines =
                [&listeners](std::string_view text) {
                  if (listeners.output) listeners.output(text);
                }};
  }

  /// Nothing if the daemon hangs up first, as one that is ending does.
  std::optional<json::value> control(std::string_view method, json::value params = json::object()) {
    try {
      return peer.call(method, std::move(params));
    } catch (const RpcError& error) {
      if (error.code() != RpcError::disconnected) throw;
      return std::nullopt;
    }
  }

  void stop_daemon(const json::value& status) {
    control("stop");
    const auto pid = static_cast<pid_t>(integer_at(status, "pid"));
    if (!wait_for_exit(pid, 60'000)) {
      throw Error(ErrorKind::failed, "the daemon has not ended after a minute", fmt::format("Its process is {}.", pid));
    }
  }

  Fd socket;
  std::atomic<bool> ended = false;
  Peer peer;
};

namespace {

/// No descriptor if no daemon listens.
Fd connect_to_daemon(const Directories& directories) try {
  return connect_to(control_socket(directories));
} catch (const Error& cause) {
  if (may_write(control_socket(directories))) throw;
  throw Error(cause.kind(), cause.what(), "It and the folder that holds Banyan's state must be writable by you.");
}

/// Returns when some daemon listens. The new one closes its stdout then, or writes there why it cannot start.
void start_daemon(const Caller& caller, const Directories& directories) {
  // The daemon gets only what locates its files: each request brings its own environment.
  Command command{{own_executable(), "daemon", "serve"}};
  for (const char* name : {"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"}) {
    command.env[name] = variable(caller.env, name);
  }
  if (!variable(caller.env, "BANYAN_HOME").empty()) command.env["BANYAN_HOME"] = directories.data.parent_path();
  private_directory(directories.runtime);
  const Fd log = open_file(daemon_log(directories), O_WRONLY | O_CREAT | O_APPEND);
  Pipe report = make_pipe();
  const Process daemon(command, {.out = report.write_end.get(), .err = log.get(), .detached = true});
  report.write_end.close();
  if (const std::string failure = read_all(report.read_end.get()); !failure.empty()) {
    const json::value cause = parse_json(failure);
    throw Error(ErrorKind::failed, string_at(cause, "message"), string_at(cause, "hint"));
  }
}

}  // namespace

struct DaemonConnection::State {
  Caller caller;
  GlobalOptions options;
  Listeners listeners;
  const GlobalOptions typed = options;
  std::mutex mutex;
  std::shared_ptr<DaemonWire> wire;

  fs::path session_socket() const { return variable(caller.env, session_socket_variable); }

  std::shared_ptr<DaemonWire> try_connect() const {
    const fs::path bound = session_socket();
    Fd socket = bound.empty() ? connect_to_daemon(Directories::of(caller)) : connect_to(bound);
    if (!socket && !bound.empty()) throw Error(ErrorKind::failed, "the session that this process belongs to has ended");
    return socket ? std::make_shared<DaemonWire>(std::move(socket), listeners) : nullptr;
  }

  /// False if the daemon is going away, as an idle one from another build is told to.
  bool greet(DaemonWire& candidate) const {
    const auto hello = candidate.control("hello", json::object{{"build", executable_identity()}});
    if (!hello) return false;
    if (bool_at(*hello, "retiring")) {
      candidate.stop_daemon(*hello);
      return false;
    }
    if (!bool_at(*hello, "same_build") && listeners.notice) {
      listeners.notice("The daemon is from another build of Banyan and is in use. `banyan daemon stop` ends it.");
    }
    return !bool_at(*hello, "tabs_wait") || candidate.control("resume_tabs", to_json(Call{.caller = caller}));
  }

  std::shared_ptr<DaemonWire> connected() {
    for (int attempt = 0; !wire || wire->ended; ++attempt) {
      if (attempt == 6) {
        throw Error(ErrorKind::failed, "the daemon does not start",
                    fmt::format("Its log is {}.", daemon_log(Directories::of(caller)).string()));
      }
      auto candidate = try_connect();
      if (!candidate) {
        start_daemon(caller, Directories::of(caller));
      } else if (!session_socket().empty() || greet(*candidate)) {
        wire = std::move(candidate);
      }
    }
    return wire;
  }

  Reply call(std::string_view operation, bool tool, json::value arguments, const std::stop_token& stop) {
    std::unique_lock lock(mutex);
    const auto current = connected();
    json::value message =
        to_json({std::string(operation), tool, std::move(arguments), options, caller, listeners.ask != nullptr});
    lock.unlock();
    try {
      json::value result = current->peer.call("call", std::move(message), stop);
      return {string_at(result, "text"), std::move(result.as_object()["data"]),
              static_cast<int>(integer_at(result, "exit_status"))};
    } catch (const RpcError& error) {
      if (error.code() == RpcError::disconnected)
        throw Error(ErrorKind::failed, "the daemon ended before it answered", "The next command starts a new one.");
      // Its type tells callers that the daemon has answered.
      json::value data = error.data();
      if (data.is_object()) data.get_object()["hint"] = with_options_in_hints(error.hint(), typed);
      throw RpcError(error.code(), error.what(), std::move(data));
    } catch (const Error& error) {
      throw Error(error.kind(), error.what(), with_options_in_hints(error.hint(), typed));
    }
  }
};

DaemonConnection::DaemonConnection(Caller caller, GlobalOptions options, Listeners listeners)
    : state_(new State{std::move(caller), std::move(options), std::move(listeners)}) {
  auto& notice = state_->listeners.notice;
  if (!notice) return;
  notice = [tell = notice, &typed = state_->typed](const std::string& text) {
    tell(with_options_in_hints(text, typed));
  };
}

DaemonConnection::~DaemonConnection() = default;

bool DaemonConnection::bound_to_session() const { return !state_->session_socket().empty(); }

void DaemonConnection::use_session(const std::string& id) {
  const std::lock_guard lock(state_->mutex);
  state_->options.workspace.clear();
  state_->options.direction.clear();
  state_->options.session = id;
}

Reply DaemonConnection::call(std::string_view operation, json::value arguments, const std::stop_token& stop) {
  return state_->call(operation, false, std::move(arguments), stop);
}

Reply DaemonConnection::call_tool(std::string_view name, json::value arguments, const std::stop_token& stop) {
  return state_->call(name, true, std::move(arguments), stop);
}

PageAddress DaemonConnection::open_page(int port) {
  json::value params = to_json(Call{.caller = state_->caller});
  params.as_object()["port"] = port;
  const std::lock_guard lock(state_->mutex);
  return from_json<PageAddress>(state_->connected()->peer.call("page", std::move(params)));
}

std::optional<DaemonStatus> DaemonConnection::daemon_status() {
  const auto wire = state_->try_connect();
  const auto status = wire ? wire->control("status") : std::nullopt;
  return from_json<std::optional<DaemonStatus>>(status.value_or(nullptr));
}

bool DaemonConnection::stop_daemon() {
  const auto wire = state_->try_connect();
  auto status = wire ? wire->control("hello") : std::nullopt;
  if (status) wire->stop_daemon(*status);
  return status.has_value();
}

}  // namespace banyan
