#include "roots/context_suggestions.h"

#include <fmt/format.h>

#include <algorithm>

#include "files/text_file.h"
#include "workspace/path_dependencies.h"

namespace banyan {

std::vector<ContextSuggestion> suggest_context_roots(const Workspace& workspace, Caller caller,
                                                     const std::function<void(const std::string&)>& warn) {
  const auto roots = workspace.roots();
  std::vector<ContextSuggestion> suggestions;
  const auto is_covered = [&](const fs::path& path) {
    return std::ranges::any_of(roots, [&](const SavedRoot* root) { return is_within(path, root->path); }) ||
           std::ranges::find(suggestions, path, &ContextSuggestion::path) != suggestions.end();
  };
  for (const SavedRoot* root : roots) {
    caller.cwd = root->path;
    for (const std::string& manifest : dependency_manifests()) {
      try {
        const auto bytes = read_file(root->path / manifest, 4'000'000);
        if (!bytes) continue;
        for (const auto& written : path_dependencies(manifest, TextFile(*bytes).text())) {
          std::error_code error;
          const fs::path path = fs::canonical(caller.absolute(written), error);
          if (fs::is_directory(path, error) && !is_covered(path)) suggestions.push_back({path, root->name, manifest});
        }
      } catch (const std::runtime_error& cause) {
        warn(fmt::format("No context roots are suggested from {}:{}: {}", root->name, manifest, cause.what()));
      }
    }
  }
  return suggestions;
}

}  // namespace banyan
