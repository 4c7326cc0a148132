#pragma once

#include <stdexcept>
#include <stop_token>
#include <string>
#include <utility>

namespace banyan {

enum class ErrorKind { failed, refused, not_found, usage, cancelled };

/// The one error type. The doors turn it into an exit status or a tool result.
class Error : public std::runtime_error {
 public:
  /// The message says what happened and why; the hint says what to do.
  Error(ErrorKind kind, const std::string& message, std::string hint = {})
      : std::runtime_error(message), kind_(kind), hint_(std::move(hint)) {}

  ErrorKind kind() const { return kind_; }
  const std::string& hint() const { return hint_; }

 private:
  ErrorKind kind_;
  std::string hint_;
};

/// An error for `errno`, reading "cannot ACTION: reason".
Error system_error(const std::string& action);

/// Empty unless it is an `Error`.
std::string hint_of(const std::exception& error);

/// "error: ..." and "hint: ..." lines, as every door shows them.
std::string describe(const std::exception& error);

/// Throws the error of the kind `cancelled` once a stop has been requested.
void throw_if_stopped(const std::stop_token& stop);

}  // namespace banyan
