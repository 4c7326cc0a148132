#pragma once

#include <cstdint>

#include "settings/settings.h"

namespace banyan {

/// The `[team]` table of the settings.
struct TeamLimits {
  /// Throws if one is out of range.
  explicit TeamLimits(const Settings& settings)
      : members(settings.positive("team.max_members", 4, 64)),
        depth(settings.positive("team.max_depth", 1, 8)),
        idle_seconds(settings.positive("team.idle_timeout", 1800, 86'400)),
        turns(settings.positive("team.max_turns", 100, 100'000)) {}

  std::int64_t members;       // at work at once, in one direction
  std::int64_t depth;         // levels of members under the orchestrator
  std::int64_t idle_seconds;  // without a sign of life in a turn
  std::int64_t turns;         // that a team begins by itself, since the user last spoke
};

}  // namespace banyan
