#pragma once

#include "checks/failure_parser.h"
#include "scope/location.h"

namespace banyan {

struct Failure {
  std::string label;  // `root:path`; a plain path for an error in a system header
  std::int64_t line = 0;
  std::int64_t column = 0;
  bool is_warning = false;
  std::string message;
  std::vector<std::string> details;
};

/// Finds the files that a command meant, which it ran in `directory`. Drops repeats and whatever names no file of a
/// root, and puts warnings last.
std::vector<Failure> place_failures(const Boundary& boundary, const fs::path& directory,
                                    const fs::path& build_directory, const std::vector<PrintedFailure>& printed);

}  // namespace banyan
