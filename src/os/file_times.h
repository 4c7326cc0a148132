#pragma once

#include "base/time.h"
#include "os/handles.h"

namespace banyan {

/// Follows links.
std::optional<FileStatus> try_followed_status(const fs::path& path);

/// Whether any write after `time` is sure to give a file another change time than this, given the clocks' coarse ticks.
inline bool is_settled_by(std::int64_t changed_ns, Timestamp time) {
  // A file system that keeps no fractions of a second may round by two; the others tick within 10 ms.
  const std::int64_t margin_ms = changed_ns % 1'000'000'000 == 0 ? 3000 : 50;
  return (changed_ns / 1'000'000) + margin_ms < time;
}

}  // namespace banyan
