#include "sandbox/git_config.h"

#include <set>

#include "git/config.h"

namespace banyan {
namespace {

void add_config_file(MountTable& table, const fs::path& file, const fs::path& home, std::set<fs::path>& seen) {
  if (!entry_exists(file)) return;
  const auto real = table.resolve(file);
  if (!real || !seen.insert(*real).second || entry_type(*real) != fs::file_type::regular) return;
  table.reveal(*real);
  // What a session may have written grants nothing beyond that session's directory.
  if (table.session_can_write(*real)) return;
  const fs::path limit = table.untrusted_around(*real);
  const auto may_name = [&](const fs::path& path) {
    return limit.empty() || is_within(table.resolve(path).value_or(""), limit);
  };
  for (const auto& [key, value, subsection] : parse_git_config(read_git_file(*real))) {
    const fs::path named = value.starts_with("~/") ? home / value.substr(2) : fs::path(value);
    if (key == "include.path" || key == "includeif.path") {
      if (may_name(file.parent_path() / named)) add_config_file(table, file.parent_path() / named, home, seen);
    } else if (key == "core.excludesfile" || key == "core.attributesfile" || key == "core.hookspath" ||
               key == "commit.template" || key == "init.templatedir" || key == "http.sslcainfo") {
      if (may_name(named)) table.reveal(named);
    }
  }
}

}  // namespace

void add_git_settings(MountTable& table, const fs::path& home, const Environment& env) {
  const fs::path xdg = variable(env, "XDG_CONFIG_HOME");
  // File by file, since git's credential store lies in the same directory.
  const fs::path directory = (xdg.is_absolute() ? xdg : home / ".config") / "git";
  table.reveal(directory / "ignore");
  table.reveal(directory / "attributes");
  std::set<fs::path> seen;
  for (const fs::path& file :
       {home / ".gitconfig", directory / "config", fs::path("/etc/gitconfig"),
        fs::path(variable(env, "GIT_CONFIG_GLOBAL")), fs::path(variable(env, "GIT_CONFIG_SYSTEM"))}) {
    add_config_file(table, file, home, seen);
    if (const auto real = table.resolve(file)) table.protect(*real);
  }
}

}  // namespace banyan
