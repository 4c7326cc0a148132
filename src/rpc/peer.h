#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>

#include "os/fd.h"
#include "rpc/rpc_error.h"

namespace banyan {

class MessageOutline;

/// One end of a JSON-RPC 2.0 conversation with a message on each line: Banyan's own wire, MCP and ACP.
/// Each incoming request runs on a thread of its own and is answered once. Notifications run in order on the
/// reading thread, and so before any later response is delivered; they must not `call`.
class Peer {
 public:
  static constexpr std::size_t message_limit = 64 << 20;
  /// Parsed, each takes tens of bytes where it may have come in two.
  static constexpr std::size_t value_limit = 2'000'000;
  static constexpr std::size_t concurrent_request_limit = 256;

  /// MCP has its own way to cancel, leaves a cancelled request unanswered, and takes only strings and integers for ids.
  enum class Dialect { plain, mcp };

  struct Options {
    /// The token stops when the other end cancels the request or leaves.
    std::function<json::value(const std::string& method, const json::value& params, std::stop_token)> on_request;
    std::function<void(const std::string& method, const json::value& params)> on_notification;
    /// Runs on a request's thread once its result has been sent.
    std::function<void(const std::string& method, const json::value& params, const json::value& result)> on_answered;
    /// Takes lines that are no JSON-RPC message. Without it they are answered with an error.
    std::function<void(std::string_view line)> on_junk;
    /// Hears of each message that was refused for its size or its nesting.
    std::function<void(std::string_view cause)> on_over_limit;
    Dialect dialect = Dialect::plain;
    /// How long requests may go on after the input has ended, before they are cancelled.
    std::chrono::milliseconds linger{0};
    /// Lets strings carry any bytes, which only Banyan itself reads.
    bool raw_bytes = false;
    /// Takes messages of any size, from a daemon whose answers are as large as the user asked for.
    bool unlimited = false;
    /// Takes what the other end gave to `send_lines`.
    std::function<void(std::string_view)> on_lines;
  };

  /// The descriptors stay the caller's and must outlive the peer. They may be one socket.
  Peer(int in, int out, Options options) : in_(in), out_(out), options_(std::move(options)) {}
  ~Peer();

  /// Reads until the input ends or `close` is called, then waits for the requests that are running.
  void serve();
  /// `serve` on a thread of the peer's own, which then calls `on_end`.
  void start(std::function<void()> on_end = {});
  void close() noexcept { closing_.raise(); }

  /// Waits for the result. Throws `RpcError`, or a cancelled `Error` after telling the other end of the stop.
  json::value call(std::string_view method, json::value params, const std::stop_token& stop = {},
                   std::optional<std::chrono::milliseconds> timeout = {});
  /// False if the other end has gone.
  bool notify(std::string_view method, json::value params);
  /// Bulk text for Banyan's own clients, as a line `#SIZE` and that many bytes. Escaping it would cost a tenth of a
  /// search.
  bool send_lines(std::string_view text);

 private:
  struct Incoming {
    json::value id;
    std::stop_source stop;
    bool done = false;
    std::jthread thread;
  };

  bool speaks_mcp() const { return options_.dialect == Dialect::mcp; }
  std::string_view cancel_method() const { return speaks_mcp() ? "notifications/cancelled" : "$/cancel_request"; }
  bool is_request_id(const json::value& id) const;
  void receive(std::string_view line);
  void take_notification(const std::string& method, const json::value& params);
  void take_response(json::value message);
  void refuse_over_limit(const MessageOutline& outline, int code, const std::string& limit);
  bool fail_by_id(const MessageOutline& outline, const RpcError& error);
  void reject(std::string_view line, const RpcError& error, const json::value& id = nullptr);
  void begin_request(json::value message);
  void answer(Incoming& request, const json::value& message);
  void finish_requests();
  bool send(json::object message);
  bool write(std::string_view bytes);

  int in_;
  int out_;
  Options options_;
  Wakeup closing_;
  std::mutex write_mutex_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  bool ended_ = false;
  std::int64_t last_id_ = 0;
  std::map<std::int64_t, std::optional<json::value>> awaited_;
  std::list<Incoming> incoming_;
  std::jthread reader_;
};

}  // namespace banyan
