#include "sandbox/git_config.h"

#include <fmt/format.h>

#include <set>

#include "git/config.h"

namespace banyan {
namespace {

constexpr int include_depth_limit = 10;  // git's own

struct NamedFile {
  fs::path path;
  bool is_config;
};

std::vector<NamedFile> files_named_in(const fs::path& config, const fs::path& spelling, const fs::path& home) {
  std::vector<NamedFile> files;
  for (const auto& [key, value, subsection] : parse_git_config(read_git_file(config))) {
    const fs::path named = value.starts_with("~/") ? home / value.substr(2) : fs::path(value);
    if (key == "include.path" || key == "includeif.path") {
      files.push_back({spelling.parent_path() / named, true});
    } else if (key == "core.excludesfile" || key == "core.attributesfile" || key == "core.hookspath" ||
               key == "commit.template" || key == "init.templatedir" || key == "http.sslcainfo") {
      files.push_back({named, false});
    }
  }
  return files;
}

struct GitSettings {
  /// `believed` is false for what a config names that the session may have written, which grants nothing.
  void add(const NamedFile& file, bool believed, int depth = 0) {
    if (!file.path.is_absolute() || (file.is_config && depth > include_depth_limit)) return;
    const auto resolved = believed ? table.resolve(file.path) : std::nullopt;
    believed = resolved.has_value();
    std::error_code absent;
    const fs::path real = believed ? *resolved : fs::canonical(file.path, absent);
    const auto type = entry_type(real);
    if (type != fs::file_type::regular && (type != fs::file_type::directory || file.is_config)) return;
    if (believed) {
      table.reveal(real);
    } else {
      withheld.insert(real);
    }
    if (!file.is_config || !table.shows(real) || !seen.emplace(real, believed).second) return;
    for (const NamedFile& named : files_named_in(real, file.path, home)) {
      add(named, believed && !table.session_can_write(real), depth + 1);
    }
  }

  MountTable& table;
  const fs::path& home;
  std::set<std::pair<fs::path, bool>> seen;
  std::set<fs::path> withheld;
};

}  // namespace

std::vector<std::string> add_git_settings(MountTable& table, const fs::path& home, const Environment& env) {
  const fs::path xdg = variable(env, "XDG_CONFIG_HOME");
  // File by file, since git's credential store lies in the same directory.
  const fs::path directory = (xdg.is_absolute() ? xdg : home / ".config") / "git";
  table.reveal(directory / "ignore");
  table.reveal(directory / "attributes");
  GitSettings settings{table, home};
  for (const fs::path& file :
       {home / ".gitconfig", directory / "config", fs::path("/etc/gitconfig"),
        fs::path(variable(env, "GIT_CONFIG_GLOBAL")), fs::path(variable(env, "GIT_CONFIG_SYSTEM"))}) {
    settings.add({file, true}, true);
    if (const auto real = table.resolve(file)) table.protect(*real);
  }
  std::vector<std::string> warnings;
  for (const fs::path& path : settings.withheld) {
    if (table.shows(path)) continue;
    warnings.push_back(fmt::format(
        "git works without {}, since the config or link that leads to it lies where a session can write. If that "
        "setting is yours, add the path to sandbox.read",
        path.string()));
  }
  return warnings;
}

}  // namespace banyan
