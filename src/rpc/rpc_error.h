#pragma once

#include "base/error.h"
#include "base/json.h"

namespace banyan {

/// An error that crosses the wire with its JSON-RPC code.
class RpcError : public Error {
 public:
  static constexpr int parse_error = -32700;
  static constexpr int invalid_request = -32600;
  static constexpr int unknown_method = -32601;
  static constexpr int invalid_params = -32602;
  static constexpr int internal = -32603;
  // These two are never sent or received.
  static constexpr int disconnected = 1;
  static constexpr int timed_out = 2;

  RpcError(int code, const std::string& message, json::value data = nullptr);

  static RpcError no_method(const std::string& method) { return {unknown_method, "unknown method " + method}; }

  int code() const { return code_; }
  const json::value& data() const { return data_; }

 private:
  int code_;
  json::value data_;
};

/// To and from the `error` of a response. An `Error` keeps its kind and its hint.
json::object error_to_wire(const std::exception& error);
RpcError error_from_wire(const json::value& error);

}  // namespace banyan
