#pragma once

#include "api/request.h"
#include "checks/check_command.h"
#include "checks/failures.h"

namespace banyan {

inline constexpr std::int64_t default_check_seconds = 600;

struct CheckOrder {
  Check check = Check::test;
  fs::path directory;
  Strings arguments;
  std::int64_t timeout = default_check_seconds;
  std::size_t among = 1;  // how many reports share the room of one
};

struct ShownFailure : Failure {
  std::string path() const { return label; }
  bool warning() const { return is_warning; }
};
BOOST_DESCRIBE_STRUCT(ShownFailure, (), (path, line, column, warning, message, details));

struct CheckReport {
  std::string command;
  std::string source;
  bool passed;
  bool timed_out;
  std::vector<ShownFailure> failures;
  std::size_t total;
  std::string tail;
  std::optional<int> exit_status;
  std::string text;
  int exit_code;
};
BOOST_DESCRIBE_STRUCT(CheckReport, (), (command, source, passed, timed_out, failures, total, tail, exit_status));

/// Runs the directory's command in the session's sandbox. Throws if none is known.
CheckReport check_project(Request& request, const CheckOrder& given);

}  // namespace banyan
