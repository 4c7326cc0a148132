#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"

// When git was running, by the events that it appends to the file that GIT_TRACE2_EVENT names.
namespace banyan {

struct GitRun {
  Timestamp started = 0;
  Timestamp ended = INT64_MAX;  // if it still runs, or was killed
};

/// Passes over the lines that it cannot read.
std::vector<GitRun> parse_git_trace(std::string_view events);

/// The events of a git that kept no trace itself.
std::string git_trace_of(const GitRun& run);

}  // namespace banyan
