#include "direction/submodules.h"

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
  std::vector<std::string> listing{"ls-files", "-z", "--format=%(objectmode) %(path)", "--"};
  for (const auto entry : split(entries, '\0')) {
    const auto end = entry.find('\n');
    if (end == std::string_view::npos) continue;
    const fs::path path = normal_path(entry.substr(end + 1));
    if (path.empty() || path.is_absolute() || *path.begin() == "..") continue;
    declared.push_back({std::string(entry.substr(prefix.size(), end - prefix.size() - suffix.size())), path});
    listing.push_back(path);
  }
  if (declared.empty()) return {};
  const std::string indexed = '\0' + git.run(listing);
  std::erase_if(declared, [&](const Submodule& submodule) {
    return indexed.find('\0' + ("160000 " + submodule.path) + '\0') == std::string::npos;
  });
  return declared;
}

std::vector<std::string> gitlinks_of(const Git& git) {
  constexpr std::string_view mode = "160000 ";
  const std::string listing = git.run({"ls-files", "-z", "--format=%(objectmode) %(path)"});
  std::vector<std::string> paths;
  for (const auto line : split(listing, '\0')) {
    if (line.starts_with(mode)) paths.emplace_back(line.substr(mode.size()));
  }
  return paths;
}

}  // namespace banyan
