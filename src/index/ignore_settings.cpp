#include "index/ignore_settings.h"

#include <strings.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "git/config.h"
#include "index/wildcard.h"

namespace banyan {
namespace {

bool is_true_in_git(const std::string& value) {
  return std::ranges::any_of(std::array{"true", "yes", "on", "1"},
                             [&](const char* word) { return strcasecmp(value.c_str(), word) == 0; });
}

class ConfigReader {
 public:
  ConfigReader(const Caller& caller, const std::optional<Repository>& repository, IgnoreSettings& settings)
      : home_(variable(caller.env, "HOME")), repository_(repository), settings_(settings) {}

  void read(const fs::path& file) {
    if (files_left_-- <= 0) return;
    settings_.files.push_back(file);
    for (const GitConfigEntry& entry : parse_git_config(read_git_file(file))) apply(file, entry);
  }

 private:
  void apply(const fs::path& file, const GitConfigEntry& entry) {
    const auto& [key, value, subsection] = entry;
    if (subsection.empty() ? key == "include.path" : key == "includeif.path" && holds(subsection, file)) {
      read(file.parent_path() / with_home(value));
    }
    settings_.entries.push_back(entry);
    if (!subsection.empty()) return;
    if (key == "core.hookspath") settings_.hooks_path = with_home(value);
    if (key == "core.excludesfile") settings_.excludes_file = with_home(value);
    if (key == "core.attributesfile") settings_.attributes_file = with_home(value);
    if (key == "core.ignorecase") settings_.ignore_case = is_true_in_git(value);
  }

  bool holds(std::string_view condition, const fs::path& file) const {
    const auto colon = condition.find(':');
    if (!repository_ || colon == std::string_view::npos) return false;
    const std::string_view kind = condition.substr(0, colon);
    std::string pattern(condition.substr(colon + 1));
    if (pattern.ends_with('/')) pattern += "**";
    if (kind == "onbranch") {
      return Wildcard("ref: refs/heads/" + pattern).matches(trim(read_git_file(repository_->git_dir / "HEAD")));
    }
    if (kind != "gitdir" && kind != "gitdir/i") return false;
    // The git directory is canonical, so these must be too.
    std::error_code missing;
    if (pattern.starts_with("~/")) pattern.replace(0, 1, fs::canonical(home_, missing));
    if (pattern.starts_with("./")) pattern.replace(0, 1, fs::canonical(file, missing).parent_path());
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
