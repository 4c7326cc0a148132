#include "session/team_limits.h"

#include <fmt/format.h>

#include "base/error.h"

namespace banyan {
namespace {

std::int64_t team_limit(const Settings& settings, const char* key, std::int64_t otherwise, std::int64_t largest) {
  const std::int64_t value = settings.number(key).value_or(otherwise);
  if (value >= 1 && value <= largest) return value;
  throw Error(ErrorKind::failed, fmt::format("the setting {} must be from 1 to {}", key, largest));
}

}  // namespace

TeamLimits::TeamLimits(const Settings& settings)
    : members(team_limit(settings, "team.max_members", 4, 64)),
      depth(team_limit(settings, "team.max_depth", 1, 8)),
      idle_seconds(team_limit(settings, "team.idle_timeout", 1800, 86'400)),
      turns(team_limit(settings, "team.max_turns", 100, 100'000)) {}

}  // namespace banyan
