#include "git/view/hook_folders.h"

#include <algorithm>

#include "base/error.h"
#include "git/config.h"
#include "git/index_file.h"

namespace banyan {

void IncludedSettings::add(const fs::path& file, const fs::path& home, int depth) {
  constexpr int deepest_include = 10;  // git's own limit
  constexpr std::size_t most_includes = 100;
  for (const auto& [key, value, subsection] : parse_git_config(read_git_file(file))) {
    if (value.empty() || (key != "core.hookspath" && key != "include.path" && key != "includeif.path")) continue;
    const fs::path named = value.starts_with("~/") ? home / value.substr(2) : fs::path(value);
    if (key == "core.hookspath") {
      hook_paths.push_back(named);
    } else if (depth < deepest_include && files.size() < most_includes) {
      const fs::path included = normal_path(file.parent_path() / named);
      files.push_back(included);
      add(included, home, depth + 1);
    }
  }
}

fs::path hook_folder_copy(const ViewLayout& layout, const fs::path& folder) {
  return layout.state / "hooks" / digest_of({folder});
}

std::set<std::string> tracked_in(const ViewLayout& layout, const ViewedWorkTree& tree, const fs::path& folder) try {
  std::set<std::string> names;
  if (!is_within(folder, tree.path)) return names;
  const std::string start = folder == tree.path ? "" : folder.lexically_relative(tree.path).native() + '/';
  const auto read = [&](const std::string& name) {
    return read_file(layout.real / tree.prefix / name, 1 << 30).value_or("");
  };
  for (const IndexEntry& entry : parse_index(read("index"), tree.id_size, read)) {
    if (entry.path.starts_with(start)) names.insert(entry.path.substr(start.size()));
  }
  return names;
} catch (const Error&) {
  return {};
}

}  // namespace banyan
