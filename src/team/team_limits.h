#pragma once

#include <cstdint>

#include "settings/settings.h"

namespace banyan {

/// The `[team]` table of the settings.
struct TeamLimits {
  /// Throws if one is out of range.
  explicit TeamLimits(const Settings& settings);

  std::int64_t members;       // at work at once, in one direction
  std::int64_t depth;         // levels of members under the orchestrator
  std::int64_t idle_seconds;  // without a sign of life in a turn
  std::int64_t turns;         // that a team begins by itself, since the user last spoke
};

}  // namespace banyan
