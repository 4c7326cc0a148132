#include "sandbox/nested_repositories.h"

#include <deque>

namespace banyan {

NestedRepositories find_nested_repositories(const fs::path& top, const std::function<bool(const fs::path&)>& enters) {
  constexpr int plain_folder_depth = 3;
  constexpr std::size_t most_folders = 2000;
  constexpr std::size_t most_repositories = 128;  // each adds mounts and a view to every start
  NestedRepositories found;
  std::deque<std::pair<fs::path, int>> pending{{top, entry_exists(top / ".git") ? 1 : plain_folder_depth}};
  for (std::size_t searched = 0; !pending.empty(); pending.pop_front()) {
    const auto& [directory, depth] = pending.front();
    for (const fs::path& child : entries_of_type(directory, fs::file_type::directory)) {
      const std::string name = child.filename();
      if (name.starts_with('.') || name == "node_modules" || !enters(child)) continue;
      if (++searched > most_folders || found.work_trees.size() + found.bare.size() >= most_repositories) {
        found.is_complete = false;
        return found;
      }
      if (entry_exists(child / ".git")) {
        found.work_trees.push_back(child);
      } else if (name.ends_with(".git") && entry_exists(child / "HEAD") && entry_exists(child / "objects")) {
        found.bare.push_back(child);
      } else if (depth > 1) {
        pending.emplace_back(child, depth - 1);
      }
    }
  }
  return found;
}

}  // namespace banyan
