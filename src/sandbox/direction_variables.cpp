#include "sandbox/direction_variables.h"

#include "base/text.h"
#include "scope/mainlines.h"

namespace banyan {

void activate_copied_environments(const Scope& scope, Environment& env) {
  for (const char* name : {"PATH", "VIRTUAL_ENV", "PYTHONPATH", "UV_PROJECT_ENVIRONMENT", "NODE_PATH"}) {
    const auto found = env.find(name);
    if (found == env.end()) continue;
    const std::string list = found->second + ':';
    std::vector<std::string> entries;
    for (const std::string_view entry : split(list, ':')) {
      const auto copy = entry.starts_with('/') ? path_in_direction(scope, normal_path(entry)) : std::nullopt;
      entries.emplace_back(copy && entry_exists(*copy) ? copy->native() : entry);
    }
    found->second = join(entries, ":");
  }
}

}  // namespace banyan
