#include "git/view/hook_folders.h"

#include <algorithm>

#include "base/error.h"
#include "git/config.h"
#include "git/index_file.h"

namespace banyan {
namespace {

/// All that a config file and those that it includes say, whatever the conditions.
struct IncludedSettings {
  std::vector<fs::path> hook_paths;  // a relative one counts from the top of a work tree
  std::vector<fs::path> files;       // the included ones, which need not exist

  void add(const fs::path& file, const fs::path& home, int depth = 0);
};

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

const std::set<std::string>& tracked_hooks(const ViewLayout& layout, ViewMemory& memory, const ViewedWorkTree& tree,
                                           const fs::path& folder) {
  const std::string index = memory.files.of(tree.prefix + "index").outside;
  auto& [seen, names] = memory.tracked_hooks[{tree.prefix, folder}];
  if (seen != index || index.empty()) names = tracked_in(layout, tree, folder);
  seen = index;
  return names;
}

/// A folder with tracked hooks stays the work tree's, and only its other programs are guarded.
void add_hook_folder(const ViewLayout& layout, ViewMemory& memory, const ViewedWorkTree& tree, const fs::path& named,
                     ViewMounts& mounts) {
  std::error_code error;
  const fs::path folder = normal_path(fs::weakly_canonical(named, error));
  if (error || is_within(folder, layout.real) || layout.access_to(folder) != ViewAccess::write) return;
  const std::set<std::string>& tracked = tracked_hooks(layout, memory, tree, folder);
  const auto lies_in_it = [&](const ViewRoot& root) { return is_within(root.path, folder); };
  if (tracked.empty() && !is_within(tree.path, folder) && std::ranges::none_of(layout.roots, lies_in_it)) {
    fs::create_directories(folder, error);
    if (error) return;
    mounts.hook_folders[folder] = private_directory(hook_folder_copy(layout, folder));
    memory.hook_folders.try_emplace(folder, HookFolder{tree});
    return;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const fs::file_status status = entry.status(error);
    const bool runs = fs::is_regular_file(status) && (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
    if (runs && !entry.is_symlink(error) && !tracked.contains(entry.path().filename()))
      mounts.guarded.push_back(entry.path());
  }
}

}  // namespace

void add_controls(const ViewLayout& layout, ViewMemory& memory, const std::vector<ViewedWorkTree>& trees,
                  const std::vector<fs::path>& user_configs, const fs::path& home, ViewMounts& mounts) {
  IncludedSettings users;
  for (const fs::path& file : user_configs) users.add(file, home);
  for (const ViewedWorkTree& tree : trees) {
    IncludedSettings settings = users;
    const fs::path common_dir = layout.real / tree.common_prefix;
    settings.add(common_dir / "config", home);
    settings.add(layout.real / tree.prefix / "config.worktree", home);
    if (entry_type(common_dir / "hooks") == fs::file_type::symlink) settings.hook_paths.push_back(common_dir / "hooks");
    for (const fs::path& path : settings.hook_paths) add_hook_folder(layout, memory, tree, tree.path / path, mounts);
    std::ranges::copy_if(settings.files, std::back_inserter(mounts.guarded),
                         [&](const fs::path& file) { return !is_within(file, layout.real); });
  }
}

fs::path hook_folder_copy(const ViewLayout& layout, const fs::path& folder) {
  return layout.state / "hooks" / digest_of({folder});
}

std::set<std::string> tracked_in(const ViewLayout& layout, const ViewedWorkTree& tree, const fs::path& folder) try {
  std::set<std::string> names;
  if (!is_within(folder, tree.path)) return names;
  const std::string start = folder == tree.path ? "" : folder.lexically_relative(tree.path).native() + '/';
  for (const IndexEntry& entry : read_index(layout.real / tree.prefix, tree.id_size)) {
    if (entry.path.starts_with(start)) names.insert(entry.path.substr(start.size()));
  }
  return names;
} catch (const Error&) {
  return {};
}

}  // namespace banyan
