#include "team/team_limits.h"

namespace banyan {

TeamLimits::TeamLimits(const Settings& settings)
    : members(settings.positive("team.max_members", 4, 64)),
      depth(settings.positive("team.max_depth", 1, 8)),
      idle_seconds(settings.positive("team.idle_timeout", 1800, 86'400)),
      turns(settings.positive("team.max_turns", 100, 100'000)) {}

}  // namespace banyan
