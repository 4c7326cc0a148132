#include "rpc/peer.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "rpc/line_reader.h"

namespace banyan {
namespace {

constexpr std::array<std::string_view, 5> error_kind_names{"failed", "refused", "not_found", "usage", "cancelled"};

ErrorKind kind_in(const json::value& data) {
  const auto* found = std::ranges::find(error_kind_names, string_at(data, "kind"));
  return found != error_kind_names.end() ? static_cast<ErrorKind>(found - error_kind_names.begin()) : ErrorKind::failed;
}

json::object error_object(const std::exception& error) {
  json::object object{{"code", RpcError::internal}, {"message", error.what()}};
  if (const auto* rpc = dynamic_cast<const RpcError*>(&error)) {
    if (rpc->code() < 0) object["code"] = rpc->code();
    if (!rpc->data().is_null()) object["data"] = rpc->data();
  } else if (const auto* known = dynamic_cast<const Error*>(&error)) {
    object["data"] = {{"kind", error_kind_names.at(static_cast<std::size_t>(known->kind()))}, {"hint", known->hint()}};
  }
  return object;
}

}  // namespace

RpcError::RpcError(int code, const std::string& message, json::value data)
    : Error(kind_in(data), message, string_at(data, "hint")), code_(code), data_(std::move(data)) {}

Peer::~Peer() { close(); }

void Peer::start(std::function<void()> on_end) {
  reader_ = std::jthread([this, on_end = std::move(on_end)] {
    serve();
    if (on_end) on_end();
  });
}

void Peer::serve() {
  LineReader reader(in_, closing_, message_limit);
  std::string failure;
  try {
    while (const auto line = reader.next()) {
      if (line->too_long) {
        const std::string cause = "a message over the limit of " + human_size(message_limit);
        reject(cause, RpcError(RpcError::invalid_request, cause));
      } else if (options_.on_lines && line->text.starts_with('#')) {
        options_.on_lines(reader.take(std::stoul(line->text.substr(1))));
      } else if (!trim(line->text).empty()) {
        receive(line->text);
      }
    }
  } catch (const std::exception& error) {
    failure = error.what();
  }
  {
    const std::lock_guard lock(mutex_);
    ended_ = true;
    for (auto& [id, response] : awaited_) {
      if (!response && !failure.empty()) response = json::object{{"error", json::object{{"message", failure}}}};
    }
  }
  changed_.notify_all();
  finish_requests();
}

void Peer::finish_requests() {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, options_.linger, [&] { return std::ranges::all_of(incoming_, &Incoming::done); });
  std::list<Incoming> running = std::move(incoming_);
  incoming_.clear();
  lock.unlock();
  for (auto& request : running) request.stop.request_stop();
}

void Peer::receive(std::string_view line) {
  json::value message;
  try {
    message = parse_json(line);
  } catch (const Error& error) {
    return reject(line, RpcError(RpcError::parse_error, error.what()));
  }
  const json::value& id = member(message, "id");
  const std::string method = string_at(message, "method");
  if (!method.empty() && (id.is_string() || id.is_number())) return begin_request(std::move(message));
  if (!method.empty() && id.is_null()) {
    if (method == options_.cancel_method) return cancel(member(member(message, "params"), "requestId"));
    if (options_.on_notification) options_.on_notification(method, member(message, "params"));
    return;
  }
  const auto* object = message.if_object();
  if (object == nullptr || !(object->contains("result") || object->contains("error"))) {
    return reject(line, RpcError(RpcError::invalid_request, "not a JSON-RPC message"));
  }
  const std::lock_guard lock(mutex_);
  const auto found = awaited_.find(integer_at(message, "id"));
  if (found != awaited_.end()) found->second = std::move(message);
  changed_.notify_all();
}

void Peer::reject(std::string_view line, const RpcError& error) {
  if (options_.on_junk) return options_.on_junk(line);
  json::object answer{{"error", error_object(error)}};
  if (options_.null_for_unknown_id) answer["id"] = nullptr;
  send(std::move(answer));
}

void Peer::begin_request(json::value message) {
  std::unique_lock lock(mutex_);
  incoming_.remove_if([](const Incoming& request) { return request.done; });
  if (incoming_.size() >= concurrent_request_limit) {
    lock.unlock();
    const RpcError busy(RpcError::internal, "over the limit of " + counted(concurrent_request_limit, "open request"));
    send({{"id", member(message, "id")}, {"error", error_object(busy)}});
    return;
  }
  Incoming& request = incoming_.emplace_back();
  request.id = member(message, "id");
  request.thread = std::jthread([this, &request, message = std::move(message)] { answer(request, message); });
}

void Peer::answer(Incoming& request, const json::value& message) {
  json::object response{{"id", request.id}};
  try {
    const std::string method = string_at(message, "method");
    if (!options_.on_request) throw RpcError(RpcError::unknown_method, "unknown method " + method);
    json::value result = options_.on_request(method, member(message, "params"), request.stop.get_token());
    response["result"] = std::move(result);
  } catch (const std::exception& error) {
    response["error"] = error_object(error);
  }
  if (options_.answer_cancelled || !request.stop.stop_requested()) send(std::move(response));
  const std::lock_guard lock(mutex_);
  request.done = true;
  changed_.notify_all();
}

void Peer::cancel(const json::value& id) {
  // Only this thread changes the list, and stop callbacks may need the mutex.
  for (auto& request : incoming_) {
    if (request.id == id) request.stop.request_stop();
  }
}

json::value Peer::call(std::string_view method, json::value params, const std::stop_token& stop,
                       std::optional<std::chrono::milliseconds> timeout) {
  std::unique_lock lock(mutex_);
  const std::int64_t id = ++last_id_;
  const auto slot = awaited_.emplace(id, std::nullopt).first;
  lock.unlock();
  json::object request{{"id", id}, {"method", method}};
  request["params"] = std::move(params);
  const bool sent = send(std::move(request));

  lock.lock();
  const auto settled = [&] { return slot->second || ended_ || !sent; };
  const bool in_time = timeout ? changed_.wait_for(lock, stop, *timeout, settled) : changed_.wait(lock, stop, settled);
  std::optional<json::value> response = std::move(slot->second);
  awaited_.erase(slot);
  lock.unlock();

  if (!in_time) {
    notify(options_.cancel_method, {{"requestId", id}});
    if (stop.stop_requested()) throw Error(ErrorKind::cancelled, "cancelled");
    throw RpcError(RpcError::timed_out, "no answer to " + std::string(method) + " in time");
  }
  if (!response) throw RpcError(RpcError::disconnected, "the connection was closed");
  if (const json::value& error = member(*response, "error"); !error.is_null()) {
    throw RpcError(static_cast<int>(integer_at(error, "code")), string_at(error, "message"), member(error, "data"));
  }
  return std::move(response->get_object()["result"]);
}

bool Peer::notify(std::string_view method, json::value params) {
  json::object message{{"method", method}};
  message["params"] = std::move(params);
  return send(std::move(message));
}

bool Peer::send(json::object message) {
  message["jsonrpc"] = "2.0";
  const json::value value(std::move(message));
  return write((options_.raw_bytes ? json::serialize(value) : public_json(value)) + '\n');
}

bool Peer::send_lines(std::string_view text) { return write(("#" + std::to_string(text.size()) + '\n').append(text)); }

bool Peer::write(std::string_view bytes) {
  const std::lock_guard lock(write_mutex_);
  try {
    write_all(out_, bytes);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace banyan
