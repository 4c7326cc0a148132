#include "acp/editor_paths.h"

namespace banyan {

std::optional<EditorPaths::InRoot> EditorPaths::locate(const fs::path& path) const {
  std::error_code unreadable;
  const fs::path real = fs::weakly_canonical(path, unreadable);
  std::vector<EditorRoot> places = roots_;
  for (const EditorRoot& root : roots_) {
    if (!root.mainline_path.empty()) places.push_back({root.name, root.mainline_path});
  }
  const EditorRoot* holder = innermost_around(places, real);
  if (holder == nullptr) return std::nullopt;
  return InRoot{holder->name, real == holder->path ? fs::path() : real.lexically_relative(holder->path)};
}

std::string EditorPaths::absolute(const std::string& label) const {
  for (const EditorRoot& root : roots_) {
    if (label.starts_with(root.name + ':')) return normal_path(root.path / ("./" + label.substr(root.name.size() + 1)));
  }
  return label;
}

}  // namespace banyan
