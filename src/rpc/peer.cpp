#include "rpc/peer.h"

#include <algorithm>
#include <cmath>

#include "base/scope_exit.h"
#include "base/text.h"
#include "base/thread.h"
#include "rpc/line_reader.h"
#include "rpc/parse_message.h"

namespace banyan {

Peer::~Peer() { close(); }

void Peer::start(std::function<void()> on_end) {
  reader_ = start_thread([this, on_end = std::move(on_end)] {
    serve();
    if (on_end) on_end();
  });
}

void Peer::serve() {
  std::string failure;
  try {
    LineReader reader(in_, closing_, options_.unlimited ? SIZE_MAX : message_limit);
    while (const auto line = reader.next()) {
      if (line->too_long) {
        refuse_over_limit(*line->too_long, RpcError::invalid_request, std::to_string(message_limit >> 20) + " MiB");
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

bool Peer::is_request_id(const json::value& id) const {
  if (speaks_mcp() && id.is_double()) return std::fmod(id.get_double(), 1.0) == 0;
  return id.is_string() || id.is_number();
}

void Peer::receive(std::string_view line) {
  if (!options_.unlimited && line.size() > value_limit) {
    if (const MessageOutline outline(line); outline.values() > value_limit) {
      return refuse_over_limit(outline, RpcError::invalid_request, counted(value_limit, "value"));
    }
  }
  json::value message;
  try {
    message = parse_message(line);
  } catch (const Error& error) {
    const MessageOutline outline(line);
    if (outline.deepest() > deepest_json) {
      return refuse_over_limit(outline, RpcError::parse_error, counted(deepest_json, "level") + " of nesting");
    }
    const RpcError unreadable(RpcError::parse_error, error.what());
    if (!fail_by_id(outline, unreadable)) reject(line, unreadable);
    return;
  }
  const auto has = [&](std::string_view key) { return message.is_object() && message.get_object().contains(key); };
  const auto invalid = [&](const char* cause, const json::value& id) {
    reject(line, RpcError(RpcError::invalid_request, cause), is_request_id(id) ? id : json::value());
  };
  const json::value& id = member(message, "id");
  if (!member(message, "method").is_string()) {
    return has("result") || has("error") ? take_response(std::move(message)) : invalid("not a JSON-RPC message", id);
  }
  if (speaks_mcp() ? !has("id") : id.is_null()) {
    return take_notification(string_at(message, "method"), member(message, "params"));
  }
  if (!is_request_id(id)) return invalid("the id must be a string or an integer", id);
  if (speaks_mcp() && string_at(message, "jsonrpc") != "2.0") return invalid(R"(jsonrpc must be "2.0")", id);
  begin_request(std::move(message));
}

void Peer::take_notification(const std::string& method, const json::value& params) {
  if (method != cancel_method()) {
    if (options_.on_notification) options_.on_notification(method, params);
    return;
  }
  // Only this thread changes the list, and stop callbacks may need the mutex.
  for (auto& request : incoming_) {
    if (request.id == member(params, "requestId")) request.stop.request_stop();
  }
}

void Peer::take_response(json::value message) {
  const std::lock_guard lock(mutex_);
  const auto found = awaited_.find(integer_at(message, "id"));
  if (found != awaited_.end()) found->second = std::move(message);
  changed_.notify_all();
}

void Peer::refuse_over_limit(const MessageOutline& outline, int code, const std::string& limit) {
  const RpcError error(code, "a message over the limit of " + limit);
  if (options_.on_over_limit) options_.on_over_limit(error.what());
  if (!fail_by_id(outline, error) && !options_.on_over_limit) reject(error.what(), error);
}

/// Answers a request, or ends the call that awaits a response. False if the message is neither.
bool Peer::fail_by_id(const MessageOutline& outline, const RpcError& error) {
  const json::value envelope = outline.envelope();
  const json::value& id = member(envelope, "id");
  if (!is_request_id(id)) return false;
  json::object response{{"id", id}, {"error", error_to_wire(error)}};
  if (member(envelope, "method").is_string()) {
    send(std::move(response));
  } else if (envelope.get_object().contains("result") || envelope.get_object().contains("error")) {
    take_response(std::move(response));
  } else {
    return false;
  }
  return true;
}

void Peer::reject(std::string_view line, const RpcError& error, const json::value& id) {
  if (options_.on_junk) return options_.on_junk(line);
  json::object response{{"error", error_to_wire(error)}};
  if (!id.is_null() || !speaks_mcp()) response["id"] = id;
  send(std::move(response));
}

void Peer::begin_request(json::value message) {
  std::unique_lock lock(mutex_);
  incoming_.remove_if([](const Incoming& request) { return request.done; });
  if (incoming_.size() >= concurrent_request_limit) {
    lock.unlock();
    if (speaks_mcp() && string_at(message, "method") == "ping") {
      // A client takes a failed ping for a dead server.
      Incoming ping{.id = member(message, "id")};
      return answer(ping, message);
    }
    const RpcError busy(RpcError::internal, "over the limit of " + counted(concurrent_request_limit, "open request"));
    send({{"id", member(message, "id")}, {"error", error_to_wire(busy)}});
    return;
  }
  Incoming& request = incoming_.emplace_back();
  request.id = member(message, "id");
  try {
    request.thread = start_thread([this, &request, message = std::move(message)] { answer(request, message); });
  } catch (const Error& no_thread) {
    json::object response{{"id", request.id}, {"error", error_to_wire(no_thread)}};
    incoming_.pop_back();
    lock.unlock();
    send(std::move(response));
  }
}

void Peer::answer(Incoming& request, const json::value& message) {
  const ScopeExit done([&] {
    const std::lock_guard lock(mutex_);
    request.done = true;
    changed_.notify_all();
  });
  const auto respond = [&](std::string_view key, json::value content) {
    json::object response{{"id", request.id}};
    response[key] = std::move(content);
    if (!speaks_mcp() || !request.stop.stop_requested()) send(std::move(response));
  };
  try {
    const std::string method = string_at(message, "method");
    if (!options_.on_request) throw RpcError::no_method(method);
    // In here, since a large result may not fit in memory a second time.
    json::value result = options_.on_request(method, member(message, "params"), request.stop.get_token());
    const json::value sent = options_.on_answered ? result : nullptr;
    respond("result", std::move(result));
    if (options_.on_answered) options_.on_answered(method, member(message, "params"), sent);
  } catch (const std::exception& error) {
    respond("error", error_to_wire(error));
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
    notify(cancel_method(), {{"requestId", id}});
    throw_if_stopped(stop);
    throw RpcError(RpcError::timed_out, "no answer to " + std::string(method) + " in time");
  }
  if (!response) throw RpcError(RpcError::disconnected, "the connection was closed");
  if (const json::value& error = member(*response, "error"); !error.is_null()) throw error_from_wire(error);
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
