#include "direction/submodules.h"

#include <algorithm>

#include "base/text.h"

namespace banyan {

std::vector<Submodule> submodules_of(const Git& git, const fs::path& work_tree) {
  std::error_code error;
  if (!fs::is_regular_file(fs::symlink_status(work_tree / ".gitmodules", error))) return {};
  constexpr std::string_view prefix = "submodule.";
  constexpr std::string_view suffix = ".path";
  const std::string entries =
      git.try_run({"config", "-z", "--file", ".gitmodules", "--get-regexp", R"(^submodule\..+\.path$)"}).out;
  std::vector<Submodule> declared;
  std::vector<std::string> paths;
  for (const auto entry : split(entries, '\0')) {
    const auto end = entry.find('\n');
    if (end == std::string_view::npos) continue;
    const fs::path path = normal_path(entry.substr(end + 1));
    if (path.empty() || path.is_absolute() || *path.begin() == "..") continue;
    declared.push_back({std::string(entry.substr(prefix.size(), end - prefix.size() - suffix.size())), path});
    paths.push_back(path);
  }
  if (declared.empty()) return {};
  const std::vector<std::string> indexed = gitlinks_of(git, paths);
  std::erase_if(declared, [&](const Submodule& each) { return std::ranges::count(indexed, each.path) == 0; });
  return declared;
}

std::vector<std::string> gitlinks_of(const Git& git, const std::vector<std::string>& among) {
  constexpr std::string_view mode = "160000 ";
  std::vector<std::string> arguments{"ls-files", "-z", "--format=%(objectmode) %(path)", "--"};
  arguments.insert(arguments.end(), among.begin(), among.end());
  const std::string listing = git.run(arguments);
  std::vector<std::string> paths;
  for (const auto line : split(listing, '\0')) {
    if (line.starts_with(mode)) paths.emplace_back(line.substr(mode.size()));
  }
  return paths;
}

}  // namespace banyan
