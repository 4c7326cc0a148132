#pragma once

#include <cstdint>
#include <string>

namespace banyan {

/// Milliseconds since the Unix epoch.
using Timestamp = std::int64_t;

Timestamp now();

/// As in "2026-01-31T09:30:00Z".
std::string iso_time(Timestamp time);

/// As in "5 minutes ago".
std::string time_ago(Timestamp time);

}  // namespace banyan
