#include "sandbox/direction_variables.h"

#include <fmt/format.h>

#include "base/text.h"
#include "sandbox/git_parameters.h"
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

void include_worktree_settings(const DirectionLayout& layout, Environment& env) {
  for (const GitView& view : layout.views) {
    if (!entry_exists(view.git_dir / worktree_settings_file)) continue;
    std::string pattern;
    for (const char letter : view.git_dir.native()) {
      if (std::string_view("*?[\\").find(letter) != std::string_view::npos) pattern += '\\';
      pattern += letter;
    }
    add_git_default(env, fmt::format("includeIf.gitdir:{}.path", pattern),
                    (view.git_dir / worktree_settings_file).native());
  }
}

}  // namespace banyan
