#include "scope/mainlines.h"

namespace banyan {

std::optional<fs::path> path_in_direction(const Scope& scope, const fs::path& path) {
  const Root* copy = nullptr;
  for (const Root& root : scope.roots) {
    if (is_hidden_mainline(root) || !is_within(path, root.mainline_path)) continue;
    if (copy == nullptr || is_within(root.mainline_path, copy->mainline_path)) copy = &root;
  }
  if (copy == nullptr) return std::nullopt;
  // A root that is not copied, such as an ignored folder, may lie inside one that is.
  const Root* owner = scope.owner(path);
  if (owner != nullptr && !is_hidden_mainline(*owner) && is_within(owner->path, copy->mainline_path)) {
    return std::nullopt;
  }
  return normal_path(copy->path / path.lexically_relative(copy->mainline_path));
}

}  // namespace banyan
