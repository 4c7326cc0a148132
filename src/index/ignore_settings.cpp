#include "index/ignore_settings.h"

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/text.h"
#include "index/wildcard.h"

namespace banyan {
namespace {

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char byte) { return std::tolower(byte); });
  return lower;
}

/// What cannot be read counts as empty, as it does for git.
std::string config_text(const fs::path& file) {
  try {
    return read_file(file, 1 << 20).value_or("");
  } catch (const Error&) {
    return {};
  }
}

/// Takes text up to `end` or the end of the line, undoing quotes, escapes, comments and continued lines.
std::string take_config_value(std::string_view& rest, char end) {
  std::string value;
  std::size_t kept = 0;  // white space after this is dropped
  bool quoted = false;
  while (!rest.empty() && rest.front() != '\n') {
    if (!quoted && (rest.front() == end || rest.front() == '#' || rest.front() == ';')) break;
    char byte = rest.front();
    rest.remove_prefix(1);
    if (!quoted && std::isspace(static_cast<unsigned char>(byte)) != 0) {
      if (!value.empty()) value += ' ';
      continue;
    }
    if (byte == '\\' && !rest.empty()) {
      if (rest.starts_with("\r\n")) rest.remove_prefix(1);
      byte = rest.front();
      rest.remove_prefix(1);
      if (byte != '\n') value += byte == 't' ? '\t' : byte == 'n' ? '\n' : byte;
    } else if (byte == '"') {
      quoted = !quoted;
    } else {
      value += byte;
    }
    kept = value.size();
  }
  return value.substr(0, kept);
}

class ConfigReader {
 public:
  ConfigReader(const Caller& caller, const std::optional<Repository>& repository, IgnoreSettings& settings)
      : home_(variable(caller.env, "HOME")), repository_(repository), settings_(settings) {}

  void read(const fs::path& file) {
    if (files_left_-- <= 0) return;
    settings_.files.push_back(file);
    const std::string text = config_text(file);
    std::string section;
    for (std::string_view rest = without_bom(text); !(rest = trim(rest)).empty();) {
      if (rest.starts_with('[')) {
        rest.remove_prefix(1);
        section = take_config_value(rest, ']');
        if (rest.starts_with(']')) rest.remove_prefix(1);
        continue;
      }
      const std::string key = ascii_lower(take_config_value(rest, '='));
      const bool assigned = rest.starts_with('=');
      if (assigned) rest.remove_prefix(1);
      apply(file, section, key, assigned ? take_config_value(rest, '\n') : "true");
      rest.remove_prefix(std::min(rest.find('\n'), rest.size()));
    }
  }

 private:
  void apply(const fs::path& file, std::string_view section, std::string_view key, const std::string& value) {
    const std::string name = ascii_lower(section);
    if (name == "core" && key == "excludesfile") settings_.excludes_file = with_home(value);
    if (name == "core" && key == "attributesfile") settings_.attributes_file = with_home(value);
    if (name == "core" && key == "ignorecase") {
      const std::string word = ascii_lower(value);
      settings_.ignore_case = word == "true" || word == "yes" || word == "on" || word == "1";
    }
    if (key == "path" &&
        (name == "include" || (name.starts_with("includeif ") && holds(trim(section.substr(10)), file)))) {
      read(file.parent_path() / with_home(value));
    }
  }

  bool holds(std::string_view condition, const fs::path& file) const {
    const auto colon = condition.find(':');
    if (!repository_ || colon == std::string_view::npos) return false;
    const std::string_view kind = condition.substr(0, colon);
    std::string pattern = with_home(std::string(condition.substr(colon + 1)));
    if (pattern.ends_with('/')) pattern += "**";
    if (kind == "onbranch") {
      return Wildcard("ref: refs/heads/" + pattern).matches(trim(config_text(repository_->git_dir / "HEAD")));
    }
    if (kind != "gitdir" && kind != "gitdir/i") return false;
    if (pattern.starts_with("./")) pattern.replace(0, 1, file.parent_path());
    if (!pattern.starts_with('/')) pattern.insert(0, "**/");
    return Wildcard(pattern, {.ignore_case = kind == "gitdir/i"}).matches(repository_->git_dir.native());
  }

  std::string with_home(const std::string& path) const {
    return path.starts_with("~/") ? home_ + path.substr(1) : path;
  }

  std::string home_;
  const std::optional<Repository>& repository_;
  IgnoreSettings& settings_;
  int files_left_ = 100;  // ends a loop of includes
};

}  // namespace

IgnoreSettings IgnoreSettings::read(const Caller& caller, const std::optional<Repository>& repository) {
  const auto chosen = [&](std::string_view name, const fs::path& otherwise) {
    const fs::path path = variable(caller.env, name);
    return path.empty() ? otherwise : caller.cwd / path;
  };
  const fs::path home = variable(caller.env, "HOME");
  const fs::path user_directory = chosen("XDG_CONFIG_HOME", home / ".config") / "git";
  IgnoreSettings settings{user_directory / "ignore", user_directory / "attributes"};
  ConfigReader reader(caller, repository, settings);
  if (!caller.env.contains("GIT_CONFIG_NOSYSTEM")) reader.read(chosen("GIT_CONFIG_SYSTEM", "/etc/gitconfig"));
  if (!caller.env.contains("GIT_CONFIG_GLOBAL")) reader.read(user_directory / "config");
  reader.read(chosen("GIT_CONFIG_GLOBAL", home / ".gitconfig"));
  if (repository) {
    reader.read(repository->common_dir / "config");
    reader.read(repository->git_dir / "config.worktree");
  }
  return settings;
}

}  // namespace banyan
