#include "sandbox/tools/tool_settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "sandbox/caches.h"
#include "sandbox/credentials.h"
#include "sandbox/tools/setting_formats.h"

namespace banyan {
namespace {

class ToolSettings {
 public:
  explicit ToolSettings(const ToolFiles& files)
      : files_(files),
        config_(files.moved_by("XDG_CONFIG_HOME", files.home / ".config")),
        only_covers_(!runs_project_code(files.policy)) {}

  void add_all() {
    // Under Landlock, only a directory of the sandbox's own can hold the links to copies.
    const auto config = only_covers_ ? std::nullopt : files_.table.resolve(config_);
    if (config && files_.table.covering(*config) == nullptr) files_.table.add({MountKind::scratch, *config});
    add_node();
    add_python();
    add_java();
    const fs::path cargo = files_.moved_by("CARGO_HOME", files_.home / ".cargo");
    for (const char* name : {"config.toml", "config"}) add(cargo / name, filter_toml);
    add(files_.moved_by("GOENV", config_ / "go/env"), filter_assignments);
    add_those_of_installations();
    if (!only_covers_) add_those_above_roots();
  }

 private:
  void add_node() {
    for (const char* name :
         {"npm_config_userconfig", "NPM_CONFIG_USERCONFIG", "npm_config_globalconfig", "NPM_CONFIG_GLOBALCONFIG"}) {
      add(files_.moved_by(name), filter_assignments);
    }
    for (const char* file : {"/etc/npmrc", "/usr/etc/npmrc", "/usr/local/etc/npmrc"}) add(file, filter_assignments);
    add(files_.home / ".npmrc", filter_assignments);
    add(files_.home / ".yarnrc", filter_yarnrc);
    add(files_.home / ".yarnrc.yml", filter_yaml);
    if (const auto name = variable(files_.plan.env, "YARN_RC_FILENAME"); !name.empty()) {
      add(files_.home / name, filter_yaml);
    }
    add(config_ / "pnpm/config.yaml", filter_yaml);
    add_pnpm(config_ / "pnpm/rc");
    for (const fs::path& folder : {files_.home, config_}) add(folder / ".bunfig.toml", filter_toml);
  }

  /// Unless it is told where its store is, pnpm makes one in the project, since no hard link crosses a mount.
  void add_pnpm(const fs::path& file) {
    const fs::path data = files_.moved_by("XDG_DATA_HOME", files_.home / ".local/share");
    const fs::path store = files_.moved_by("PNPM_HOME", data / "pnpm") / "store";
    const auto uses_pnpm = [](const Root& root) { return entry_exists(root.path / "pnpm-lock.yaml"); };
    const bool in_use = !only_covers_ && (find_program("pnpm", files_.plan.env) ||
                                          std::ranges::any_of(files_.policy.scope.roots, uses_pnpm));
    add(file, filter_assignments, in_use ? fmt::format("store-dir={}\n", store.string()) : "");
  }

  void add_python() {
    for (const fs::path& file : {files_.moved_by("PIP_CONFIG_FILE"), files_.home / ".pip/pip.conf",
                                 config_ / "pip/pip.conf", fs::path("/etc/pip.conf")}) {
      add(file, filter_pip_conf);
    }
    for (const fs::path& file :
         {files_.moved_by("UV_CONFIG_FILE"), config_ / "uv/uv.toml", fs::path("/etc/uv/uv.toml")}) {
      add(file, filter_toml);
    }
    if (!only_covers_) files_.table.reveal(config_ / "uv/.python-version");
    const std::string folders = variable(files_.plan.env, "XDG_CONFIG_DIRS");
    for (const fs::path folder : split(folders.empty() ? std::string_view("/etc/xdg") : folders, ':')) {
      add(folder / "pip/pip.conf", filter_pip_conf);
      add(folder / "uv/uv.toml", filter_toml);
    }
  }

  void add_java() {
    for (const fs::path& folder :
         {files_.home / ".m2", fs::path("/etc/maven"), files_.moved_by("MAVEN_HOME") / "conf"}) {
      for (const char* name : {"settings.xml", "toolchains.xml"}) add(folder / name, filter_maven_xml);
    }
    add(files_.home / ".mavenrc", filter_script);
    const fs::path gradle = files_.moved_by("GRADLE_USER_HOME", files_.home / ".gradle");
    add(gradle / "gradle.properties", filter_properties);
    for (const char* name : {"init.gradle", "init.gradle.kts"}) add(gradle / name, filter_script);
    std::error_code absent;
    for (const auto& script : fs::directory_iterator(gradle / "init.d", absent)) add(script.path(), filter_script);
  }

  /// These tools also look in each directory above the project.
  void add_those_above_roots() {
    std::set<fs::path> folders;
    for (const Root& root : files_.policy.scope.roots) {
      for (fs::path folder = root.path.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
        if (!files_.table.shows(folder)) folders.insert(folder);
      }
    }
    const std::array<std::pair<const char*, SettingFormat>, 5> names{{{".cargo/config.toml", filter_toml},
                                                                      {".npmrc", filter_assignments},
                                                                      {".yarnrc", filter_yarnrc},
                                                                      {".yarnrc.yml", filter_yaml},
                                                                      {"uv.toml", filter_toml}}};
    // A session of another workspace may have been launched there, so these bring nothing more in.
    above_roots_ = true;
    for (const fs::path& folder : folders) {
      for (const auto& [name, format] : names) add(folder / name, format);
    }
  }

  /// Those of a Node.js or a Python that is on PATH.
  void add_those_of_installations() {
    const std::string search_path = variable(files_.plan.env, "PATH");
    for (const fs::path entry : split(search_path, ':')) {
      if (entry.filename() != "bin" || !entry.parent_path().has_relative_path() || !files_.table.shows(entry)) continue;
      add(entry.parent_path() / "etc/npmrc", filter_assignments);
      add(entry.parent_path() / "pip.conf", filter_pip_conf);
    }
  }

  /// `defaults` go before the file's own settings, and make a copy even where there is no file.
  void add(const fs::path& file, SettingFormat format, const std::string& defaults = {}) {
    if (!file.is_absolute() || (defaults.empty() && !entry_exists(file))) return;
    std::error_code gone;
    if (only_covers_ && !files_.table.shows(fs::canonical(file, gone))) return;
    const auto real = files_.table.resolve(file);
    if (!real || files_.is_users_choice(*real) || (above_roots_ && *real != file)) return;
    const fs::path place = files_.place_for(file, *real);
    const auto original = read_tool_file(*real);
    if ((!original && defaults.empty()) || !done_.insert(place).second) return;
    // What another session could have written brings nothing more in.
    const bool believed = !above_roots_ && !only_covers_ && files_.table.is_trusted(*real);
    SettingFilter filter(files_.plan.env, [&](const std::string& path, PathUse use) {
      return believed ? provide(path, use, file.parent_path()) : path;
    });
    std::string text;
    try {
      text = format(defaults + std::string(without_bom(original.value_or(""))), filter);
    } catch (const std::exception&) {
      // The parser's own words may quote a token.
      files_.plan.warnings.push_back(fmt::format("{} is left out of the sandbox: it is malformed", file.string()));
      return files_.table.conceal(*real);
    }
    const bool is_same = defaults.empty() && !filter.changed();
    // What the system shows keeps its comments, where Maven's own settings have sample passwords.
    if (is_same && files_.table.shows(*real)) return;
    // Landlock cannot put a copy in the way of a tool that comes by the real path, as from a project under HOME.
    if (is_same && files_.for_landlock && !holds_credential(*original)) {
      return files_.table.add({MountKind::read, *real, *real});
    }
    if (files_.for_landlock && files_.table.shows(*real)) {
      files_.plan.warnings.push_back(fmt::format(
          "tools work without {}: it holds a credential, and Landlock cannot show a copy there", file.string()));
    }
    // Under Landlock, caches go by their private paths.
    const std::string project = files_.for_landlock ? private_store(files_.policy).native() : "";
    const std::string variant =
        fmt::format("{} {} {} {}", project, believed, defaults, fmt::join(filter.variables(), " "));
    files_.show_copy(place, files_.copy_for(place, variant), text);
  }

  std::string provide(const std::string& typed, PathUse use, const fs::path& beside) const {
    const fs::path path = files_.expanded(typed);
    if (use == PathUse::reads) {
      // Yarn writes its own path relative to the file.
      const fs::path named = typed.starts_with(".yarn/") ? beside / path : path;
      if (named.is_absolute()) files_.table.reveal(named);
      return typed;
    }
    const fs::path source = files_.make_private(path);
    return files_.for_landlock && !source.empty() ? source.string() : typed;
  }

  const ToolFiles& files_;
  fs::path config_;
  bool only_covers_;
  std::set<fs::path> done_;
  bool above_roots_ = false;
};

}  // namespace

void add_tool_settings(const ToolFiles& files) { ToolSettings(files).add_all(); }

}  // namespace banyan
