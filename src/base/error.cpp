#include "base/error.h"

#include <fmt/format.h>

#include <cerrno>
#include <system_error>

namespace banyan {

Error system_error(const std::string& action) {
  const int code = errno;
  return {code == ENOENT ? ErrorKind::not_found : ErrorKind::failed,
          fmt::format("cannot {}: {}", action, std::generic_category().message(code))};
}

std::string hint_of(const std::exception& error) {
  const auto* known = dynamic_cast<const Error*>(&error);
  return known != nullptr ? known->hint() : "";
}

std::string describe(const std::exception& error) {
  std::string text = fmt::format("error: {}\n", error.what());
  if (const std::string hint = hint_of(error); !hint.empty()) text += fmt::format("hint: {}\n", hint);
  return text;
}

void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Error(ErrorKind::cancelled, "cancelled");
}

}  // namespace banyan
