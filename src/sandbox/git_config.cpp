#include "sandbox/git_config.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "base/error.h"
#include "base/text.h"

namespace banyan {
namespace {

std::string take_name(std::string_view& text) {
  std::string name;
  for (; !text.empty() && (std::isalnum(static_cast<unsigned char>(text[0])) != 0 || text[0] == '-');
       text.remove_prefix(1)) {
    name += static_cast<char>(std::tolower(static_cast<unsigned char>(text[0])));
  }
  return name;
}

/// Takes the text up to an unquoted `end`, a comment or the end of the line, and undoes quotes and escapes.
std::string take_value(std::string_view& text, char end) {
  std::string value;
  std::size_t kept = 0;  // the length without trailing blanks
  bool quoted = false;
  while (!text.empty() && text[0] != '\n' && (quoted || (text[0] != end && text[0] != '#' && text[0] != ';'))) {
    const char next = text[0];
    text.remove_prefix(1);
    if (next == '"') {
      quoted = !quoted;
    } else if (next == '\\' && !text.empty()) {
      if (text.starts_with("\r\n")) text.remove_prefix(1);
      if (text[0] != '\n') value += text[0] == 'n' ? '\n' : text[0] == 't' ? '\t' : text[0];
      text.remove_prefix(1);
    } else if (!quoted && std::isspace(static_cast<unsigned char>(next)) != 0) {
      if (!value.empty()) value += next;
      continue;
    } else {
      value += next;
    }
    kept = value.size();
  }
  value.resize(kept);
  return value;
}

void add_config_file(MountTable& table, const fs::path& file, const fs::path& home, std::set<fs::path>& seen) {
  if (!entry_exists(file)) return;
  const auto real = table.resolve(file);
  if (!real || !seen.insert(*real).second || entry_type(*real) != fs::file_type::regular) return;
  table.reveal(*real);
  // What a session may have written grants nothing.
  if (table.session_can_write(*real)) return;
  for (const auto& [key, value] : parse_git_config(read_git_file(*real))) {
    const fs::path named = value.starts_with("~/") ? home / value.substr(2) : fs::path(value);
    if (key == "include.path" || key == "includeif.path") {
      add_config_file(table, file.parent_path() / named, home, seen);
    } else if (key == "core.excludesfile" || key == "core.attributesfile" || key == "core.hookspath" ||
               key == "commit.template" || key == "init.templatedir" || key == "http.sslcainfo") {
      table.reveal(named);
    }
  }
}

}  // namespace

std::vector<GitConfigEntry> parse_git_config(std::string_view text) {
  std::vector<GitConfigEntry> entries;
  std::string section;
  text = without_bom(text);
  while (!text.empty()) {
    if (text[0] == '#' || text[0] == ';') {
      text.remove_prefix(std::min(text.find('\n'), text.size()));
    } else if (text[0] == '[') {
      text.remove_prefix(1);
      section = take_name(text);
      take_value(text, ']');
    } else if (const std::string name = take_name(text); !name.empty()) {
      text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
      if (!text.starts_with('=')) continue;
      text.remove_prefix(1);
      entries.push_back({fmt::format("{}.{}", section, name), take_value(text, '\n')});
    } else {
      text.remove_prefix(1);
    }
  }
  return entries;
}

std::string read_git_file(const fs::path& file) {
  try {
    return read_file(file, 1 << 20).value_or("");
  } catch (const Error&) {
    return {};  // git says what is wrong with it, when it is run
  }
}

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
