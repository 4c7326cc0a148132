#include "sandbox/tools/git_settings.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "git/harmless.h"
#include "git/repository.h"
#include "sandbox/credentials.h"
#include "sandbox/grant_command.h"
#include "sandbox/tools/git_secrets.h"

namespace banyan {
namespace {

constexpr int include_depth_limit = 10;  // git's own

bool is_include(const GitConfigEntry& entry) { return entry.key == "include.path" || entry.key == "includeif.path"; }
bool names_rules(const GitConfigEntry& entry) {
  return entry.key == "core.excludesfile" || entry.key == "core.attributesfile";
}
bool names_other_file(const GitConfigEntry& entry) {
  return entry.key == "core.hookspath" || entry.key == "commit.template" || entry.key == "init.templatedir" ||
         entry.key == "http.sslcainfo" || entry.key == "http.sslcapath";
}

std::string in_git_quotes(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\' || letter == '\n') quoted += '\\';
    quoted += letter == '\n' ? 'n' : letter;
  }
  return quoted + '"';
}

std::string text_of_git_settings(const std::vector<GitConfigEntry>& entries) {
  static const RE2 old_subsection(R"(\.[\w.-]+)");
  std::string text;
  std::string last_header;
  for (const auto& [key, value, subsection] : entries) {
    const std::size_t dot = key.find('.');
    const bool bare = subsection.empty() || RE2::FullMatch(subsection, old_subsection);
    const std::string header = key.substr(0, dot) + (bare ? subsection : ' ' + in_git_quotes(subsection));
    if (header != std::exchange(last_header, header)) text += fmt::format("[{}]\n", header);
    text += fmt::format("\t{} = {}\n", key.substr(dot + 1), in_git_quotes(value));
  }
  return text;
}

class GitSettings {
 public:
  explicit GitSettings(const ToolFiles& files) : files_(files), table_(files.table) {}

  /// How git comes to a config.
  struct Way {
    bool believed = true;   // through nothing that the session can write
    bool from_copy = true;  // so its path can be changed
    int depth = 0;
  };

  /// Returns the copy, if it made one.
  fs::path add_config(const fs::path& spelling, Way way) {
    if (!spelling.is_absolute() || way.depth > include_depth_limit || !entry_exists(spelling)) return {};
    const fs::path real = locate(spelling, way.believed);
    const auto text = read_tool_file(real);
    if (!text) return {};
    const fs::path place = files_.place_for(spelling, real);
    const auto [known, is_new] = copies_.try_emplace({place, way.believed});
    if (!is_new) return known->second;

    const std::vector<GitConfigEntry> entries = parse_git_config(*text);
    std::vector<GitConfigEntry> kept;
    for (const GitConfigEntry& entry : entries) {
      if (auto rest = without_git_secret(entry)) kept.push_back(std::move(*rest));
    }
    const bool is_clean = kept == entries && !holds_credential(*text);
    if (is_clean && way.believed && !way.from_copy) table_.reveal(real);
    if (files_.is_users_choice(real) || (is_clean && table_.shows(real))) {
      follow(entries, spelling, {way.believed && !table_.session_can_write(real), false, way.depth + 1});
      return {};
    }
    if (!way.believed) {
      if (copies_.contains({place, true})) return {};
      const auto is_doubtful = [](const GitConfigEntry& entry) {
        return !is_include(entry) && !names_rules(entry) && (!entry.subsection.empty() || !is_harmless(entry));
      };
      if (std::erase_if(kept, is_doubtful) > 0) lacking_.emplace(real, is_clean);
      if (kept.empty()) return {};
    }
    const auto included = follow(kept, spelling, {way.believed, true, way.depth + 1});
    std::string variant = way.believed ? "whole" : "harmless";
    for (GitConfigEntry& entry : kept) {
      if (!is_include(entry)) continue;
      adapt_include(entry, included.at(entry.value), real);
      if (files_.for_landlock) variant += entry.value;
    }
    known->second = files_.copy_for(place, variant);
    files_.show_copy(place, known->second, text_of_git_settings(kept));
    return known->second;
  }

  /// A repository's own config may name the user's ignore file too.
  void add_rules_of(const Repository& repository) {
    for (const fs::path& config : {repository.common_dir / "config", repository.git_dir / "config.worktree"}) {
      for (const GitConfigEntry& entry : parse_git_config(read_git_file(config))) {
        if (names_rules(entry)) add_named(entry, false);
      }
    }
  }

  void warn() const {
    for (const auto& [path, may_grant] : lacking_) {
      if (table_.shows(path)) continue;
      const bool offers = may_grant && !is_place_of_credentials(path, files_.policy.caller);
      files_.plan.warnings.push_back(fmt::format(
          "git works without some or all of {}, since the config or link that leads to it lies where a session can "
          "write{}",
          path.string(),
          offers ? ". If that setting is yours, run " + grant_command("read", path.native(), files_.policy.settings)
                 : ""));
    }
  }

 private:
  /// The canonical path; empty if there is none. A link that the session can write ends the belief.
  fs::path locate(const fs::path& spelling, bool& believed) {
    if (auto resolved = table_.resolve(spelling)) return std::move(*resolved);
    believed = false;
    std::error_code absent;
    return fs::canonical(spelling, absent);
  }

  /// Returns where git finds each include under Landlock, by its value.
  std::map<std::string, fs::path> follow(const std::vector<GitConfigEntry>& entries, const fs::path& config, Way way) {
    std::map<std::string, fs::path> included;
    for (const GitConfigEntry& entry : entries) {
      if (names_rules(entry) || names_other_file(entry)) add_named(entry, way.believed);
      if (!is_include(entry)) continue;
      const fs::path path = config.parent_path() / files_.expanded(entry.value);
      const fs::path copy = add_config(path, way);
      included[entry.value] = copy.empty() ? path : copy;
    }
    return included;
  }

  void add_named(const GitConfigEntry& entry, bool believed) {
    const fs::path spelling = files_.expanded(entry.value);
    if (!spelling.is_absolute()) return;
    const fs::path real = locate(spelling, believed);
    const auto type = entry_type(real);
    if ((type != fs::file_type::regular && type != fs::file_type::directory) || table_.shows(real)) return;
    if (believed || (names_rules(entry) && is_file_of_rules(real))) {
      table_.reveal(real);
    } else {
      lacking_.emplace(real, type == fs::file_type::directory || !holds_credential(read_tool_file(real).value_or("")));
    }
  }

  /// A copy lies elsewhere than its original, and under Landlock HOME does too.
  void adapt_include(GitConfigEntry& entry, const fs::path& found_at, const fs::path& config) const {
    static const RE2 condition(R"((gitdir(?:/i)?:)([~.])(/.*))", RE2::Latin1);
    if (files_.for_landlock) entry.value = found_at;
    std::string kind;
    std::string start;
    std::string rest;
    if (!RE2::FullMatch(entry.subsection, condition, &kind, &start, &rest)) return;
    const fs::path folder = start == "~" ? table_.resolve(files_.home).value_or(files_.home) : config.parent_path();
    entry.subsection = kind + folder.string() + rest;
  }

  const ToolFiles& files_;
  MountTable& table_;
  std::map<std::pair<fs::path, bool>, fs::path> copies_;  // by place and belief; empty where there is no copy
  std::map<fs::path, bool> lacking_;                      // with whether it is free of credentials
};

}  // namespace

bool is_file_of_rules(const fs::path& real) {
  static const RE2 name(R"((?i)[\w.-]*(ignore|exclude|attributes)[\w-]*(\.(global|local|txt))?)", RE2::Latin1);
  static const RE2 pattern(R"([^\s=:"']{1,40}|#.*|)", RE2::Latin1);
  static const RE2 typical(R"(\*?\.\w{1,12}|/?[\w.-]{1,16}/)", RE2::Latin1);
  const auto text = read_tool_file(real);
  if (!text || holds_credential(*text)) return false;
  if (RE2::FullMatch(real.filename().native(), name)) return true;
  const auto lines = split(without_bom(*text), '\n');
  const auto is_like = [](const RE2& form) {
    return [&form](std::string_view line) { return RE2::FullMatch(std::string(trim(line)), form); };
  };
  return std::ranges::all_of(lines, is_like(pattern)) && std::ranges::any_of(lines, is_like(typical));
}

void add_git_settings(const ToolFiles& files, const fs::path& cwd) {
  // File by file, since git's credential store lies in the same directory.
  const fs::path directory = files.moved_by("XDG_CONFIG_HOME", files.home / ".config") / "git";
  files.table.reveal(directory / "ignore");
  files.table.reveal(directory / "attributes");
  GitSettings settings(files);
  const fs::path system = files.moved_by("GIT_CONFIG_SYSTEM", "/etc/gitconfig");
  for (const fs::path& file : {files.home / ".gitconfig", directory / "config", files.moved_by("GIT_CONFIG_GLOBAL"),
                               fs::path("/etc/gitconfig"), system}) {
    const fs::path copy = settings.add_config(file, {});
    const auto real = files.table.resolve(file);
    if (!real) continue;
    files.table.protect(*real);
    // Only a variable can lead to a copy outside HOME.
    if (!copy.empty() && file == system && files.for_landlock) {
      files.plan.env["GIT_CONFIG_SYSTEM"] = files.place_for(file, *real);
    }
  }
  for (const Root& root : files.policy.scope.roots) {
    if (const auto repository = repository_at(root.path)) settings.add_rules_of(*repository);
  }
  const auto here = cwd.empty() ? std::nullopt : enclosing_repository(cwd);
  if (here && files.policy.scope.owner(here->work_tree) != nullptr) settings.add_rules_of(*here);
  settings.warn();
}

}  // namespace banyan
