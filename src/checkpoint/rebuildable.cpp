#include "checkpoint/rebuildable.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "git/config.h"
#include "scope/location.h"

namespace banyan {
namespace {

/// Any of the names beside any of the manifests. Both are separated by spaces.
struct KnownFolders {
  std::string_view names;
  std::string_view manifests;
};

constexpr auto known_folders = std::to_array<KnownFolders>({
    {"node_modules dist build coverage storybook-static .next .nuxt .output .svelte-kit .angular .turbo .parcel-cache "
     ".docusaurus",
     "package.json"},
    {"target", "Cargo.toml pom.xml build.sbt"},
    {"build .gradle", "build.gradle build.gradle.kts settings.gradle settings.gradle.kts"},
    {"build dist htmlcov .tox .nox .eggs", "pyproject.toml setup.py setup.cfg tox.ini"},
    {"_build", "conf.py dune-project mix.exs rebar.config"},
    {"deps", "mix.exs"},
    {"vendor", "composer.json go.mod"},
    {"bundle", "../Gemfile"},
    {"build", "CMakeLists.txt meson.build pubspec.yaml"},
    {".dart_tool", "pubspec.yaml"},
    {".build", "Package.swift"},
    {"Pods", "Podfile"},
    {"bin obj", "obj/project.assets.json"},
    {"zig-out .zig-cache", "build.zig"},
    {".stack-work dist-newstyle", "stack.yaml cabal.project"},
    {"providers", "../.terraform.lock.hcl"},
});

// Of virtual environments, build trees, and what npm, pnpm and yarn have installed.
constexpr std::string_view folder_markers =
    "pyvenv.cfg conda-meta CMakeCache.txt meson-private .package-lock.json .modules.yaml .yarn-integrity "
    ".yarn-state.yml";

bool has_any_of(const fs::path& folder, std::string_view names) {
  return std::ranges::any_of(split(names, ' '), [&](std::string_view name) { return entry_exists(folder / name); });
}

}  // namespace

bool looks_rebuildable(const fs::path& folder) {
  const std::string name = folder.filename();
  if (name == "__pycache__" || name.ends_with(".egg-info")) return true;
  for (const auto& [names, manifests] : known_folders) {
    if (names.find(name) == std::string_view::npos) continue;
    if (std::ranges::count(split(names, ' '), name) > 0 && has_any_of(folder.parent_path(), manifests)) return true;
  }
  return has_any_of(folder, folder_markers) ||
         read_git_file(folder / "CACHEDIR.TAG").starts_with("Signature: 8a477f597d28d172789f06886806bc55");
}

bool is_unlisted_in_ignored(const Boundary& boundary, const fs::path& directory) {
  return boundary.is_reserved(directory) || looks_rebuildable(directory);
}

RebuildableFolders::RebuildableFolders(const fs::path& root, const std::vector<std::string>& patterns)
    : added_(IgnoreRules().with(root.native(), join(patterns, "\n"))),
      not_removed_(IgnoreRules().with(root.native(), "*\n" + join(patterns, "\n"))) {}

bool RebuildableFolders::includes(const fs::path& folder) const {
  return added_.ignores(folder.native(), true) ||
         (not_removed_.ignores(folder.native(), true) && looks_rebuildable(folder));
}

}  // namespace banyan
