#include "rpc/rpc_error.h"

#include <algorithm>
#include <array>
#include <limits>

namespace banyan {
namespace {

constexpr std::array<std::string_view, 5> error_kind_names{"failed", "refused", "not_found", "usage", "cancelled"};

ErrorKind kind_in(const json::value& data) {
  const auto* found = std::ranges::find(error_kind_names, string_at(data, "kind"));
  return found != error_kind_names.end() ? static_cast<ErrorKind>(found - error_kind_names.begin()) : ErrorKind::failed;
}

}  // namespace

RpcError::RpcError(int code, const std::string& message, json::value data)
    : Error(kind_in(data), message, string_at(data, "hint")), code_(code), data_(std::move(data)) {}

json::object error_to_wire(const std::exception& error) {
  json::object object{{"code", RpcError::internal}, {"message", error.what()}};
  if (const auto* rpc = dynamic_cast<const RpcError*>(&error)) {
    if (rpc->code() < 0) object["code"] = rpc->code();
    if (!rpc->data().is_null()) object["data"] = rpc->data();
  } else if (const auto* known = dynamic_cast<const Error*>(&error)) {
    object["data"] = {{"kind", error_kind_names.at(static_cast<std::size_t>(known->kind()))}, {"hint", known->hint()}};
  }
  return object;
}

RpcError error_from_wire(const json::value& error) {
  // A program's own positive code must not pass for `disconnected` or `timed_out`.
  const auto code = std::clamp<std::int64_t>(integer_at(error, "code"), std::numeric_limits<int>::min(), 0);
  return {static_cast<int>(code), string_at(error, "message"), member(error, "data")};
}

}  // namespace banyan
