#include "sandbox/tools/downloads.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "base/text.h"

namespace banyan {
namespace {

/// Each is a mount, which every start pays for.
constexpr std::size_t downloads_limit = 200;

struct DownloadFolder {
  fs::path path;
  /// Patterns, between spaces. Named one by one, since beside them lie such things as the profiles of Playwright's
  /// browsers, with their cookies, and the changes that pre-commit has stashed in other projects.
  std::string_view downloads;
  std::string_view index;    // a file that the tool writes as it adds one, and so is copied
  std::string_view program;  // if this is on PATH, the folder is made private even if the user has none
};

std::vector<DownloadFolder> download_folders(const ToolFiles& files) {
  const fs::path cache = files.moved_by("XDG_CACHE_HOME", files.home / ".cache");
  const fs::path data = files.moved_by("XDG_DATA_HOME", files.home / ".local/share");
  const fs::path gradle = files.moved_by("GRADLE_USER_HOME", files.home / ".gradle");
  std::vector<DownloadFolder> folders{
      {files.moved_by("PLAYWRIGHT_BROWSERS_PATH", cache / "ms-playwright"), "[!m]*-[0-9]*"},
      {files.moved_by("PUPPETEER_CACHE_DIR", files.home / ".cache/puppeteer"), "*/linux*"},
      {files.moved_by("CYPRESS_CACHE_FOLDER", cache / "Cypress"), "[0-9]*/Cypress"},
      {files.moved_by("SE_CACHE_PATH", files.home / ".cache/selenium"), "*/linux*/[0-9]*"},
      {cache / "node-gyp", "[0-9]*"},
      {files.moved_by("COREPACK_HOME", cache / "node/corepack"), "v1/*/[0-9]* [!v]*/[0-9]*", "lastKnownGood.json"},
      {files.moved_by("PNPM_HOME", data / "pnpm") / ".tools", "*/[0-9]*", "", "pnpm"},
      {files.moved_by("YARN_GLOBAL_FOLDER", files.moved_by("XDG_DATA_HOME") / "yarn/berry"), "", "", "yarn"},
      {files.home / ".yarn/berry", "", "", "yarn"},
      {files.moved_by("UV_PYTHON_INSTALL_DIR", data / "uv/python"), "*-*", "", "uv"},
      {files.moved_by("PYENV_ROOT", files.home / ".pyenv") / "versions", "*"},
      {files.moved_by("RBENV_ROOT", files.home / ".rbenv") / "versions", "*"},
      {files.moved_by("RUSTUP_HOME", files.home / ".rustup"), "toolchains/*", "settings.toml"},
      // The wrapper takes a lock beside the distribution.
      {gradle / "wrapper/dists", "*/*/gradle-*[0-9] */*/*.ok"},
      {gradle / "jdks", "*[0-9]"},
      {files.home / ".m2/wrapper/dists", "*/*"},
  };
  const auto has_hooks = [](const Root& root) { return entry_exists(root.path / ".pre-commit-config.yaml"); };
  if (std::ranges::any_of(files.policy.scope.roots, has_hooks)) {
    folders.push_back({files.moved_by("PRE_COMMIT_HOME", cache / "pre-commit"), "repo*", "db.db"});
  }
  return folders;
}

void find_downloads(const fs::path& folder, std::string_view pattern, std::vector<fs::path>& found) {
  const std::size_t slash = pattern.find('/');
  const std::string first(pattern.substr(0, slash));
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent)) {
    if (fnmatch(first.c_str(), entry.path().filename().c_str(), FNM_PERIOD) != 0) continue;
    if (slash == std::string_view::npos) {
      found.push_back(entry.path());
    } else if (!entry.is_symlink(absent)) {
      find_downloads(entry.path(), pattern.substr(slash + 1), found);
    }
  }
}

/// The copy is renewed only when the original changes, so that what the sandbox has added lasts.
void copy_index(const fs::path& original, const fs::path& stand_in) {
  const auto text = read_tool_file(original);
  const fs::path baseline = stand_in.native() + ".baseline";
  const fs::path copy = stand_in / original.filename();
  if (!text || (entry_exists(copy) && read_file(baseline) == text)) return;
  if (entry_type(copy) == fs::file_type::directory) return;
  replace_file(copy, *text);
  replace_file(baseline, *text);
}

void add_download_folder(const ToolFiles& files, const DownloadFolder& folder) {
  const bool wanted = entry_exists(folder.path) ||
                      (!folder.program.empty() && find_program(std::string(folder.program), files.plan.env));
  const auto real = wanted ? files.table.resolve(folder.path) : std::nullopt;
  if (!real || !files.table.is_trusted(*real)) return;
  // A version manager's shims lead to its real folder, where Landlock cannot put another.
  if (files.for_landlock && files.table.shows(real->parent_path())) return;
  const fs::path stand_in = files.make_private(*real);
  if (stand_in.empty()) return;
  // A virtual environment keeps its interpreter's path, and under Landlock one through HOME ends with the command.
  if (files.for_landlock && folder.program == "uv") files.plan.env["UV_PYTHON_INSTALL_DIR"] = *real;
  if (!folder.index.empty()) copy_index(*real / folder.index, stand_in);
  std::vector<fs::path> downloads;
  for (const auto pattern : split(folder.downloads, ' ')) find_downloads(*real, pattern, downloads);
  if (downloads.size() > downloads_limit) {
    files.plan.warnings.push_back(fmt::format("only {} of the {} downloads in {} are in the sandbox", downloads_limit,
                                              downloads.size(), real->string()));
    downloads.resize(downloads_limit);
  }
  for (const fs::path& download : downloads) {
    const auto target = files.table.resolve(download);
    if (!target || !entry_exists(*target) || !files.table.is_trusted(*target)) continue;
    if (!is_within(files.home, *target)) files.table.add({MountKind::read, download, *target});
  }
}

}  // namespace

void add_downloads(const ToolFiles& files) {
  for (const DownloadFolder& folder : download_folders(files)) {
    if (folder.path.is_absolute()) add_download_folder(files, folder);
  }
}

}  // namespace banyan
