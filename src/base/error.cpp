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

std::string describe(const std::exception& error) {
  std::string text = fmt::format("error: {}\n", error.what());
  const auto* known = dynamic_cast<const Error*>(&error);
  if (known != nullptr && !known->hint().empty()) text += fmt::format("hint: {}\n", known->hint());
  return text;
}

void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Error(ErrorKind::cancelled, "cancelled");
}

}  // namespace banyan
