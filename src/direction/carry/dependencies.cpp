#include "direction/carry/dependencies.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/json.h"
#include "base/shell.h"
#include "base/text.h"

namespace banyan {
namespace {

struct Recipe {
  enum class Kind { lock, manifest };

  Ecosystem ecosystem;
  std::string_view file;
  Kind kind;
  std::string_view command;  // with {0} for the environment
};

// The first that fits is taken.
constexpr auto recipes = std::to_array<Recipe>({
    {Ecosystem::node, "pnpm-lock.yaml", Recipe::Kind::lock, "pnpm install --frozen-lockfile"},
    {Ecosystem::node, "yarn.lock", Recipe::Kind::lock, "yarn install"},
    {Ecosystem::node, "bun.lock", Recipe::Kind::lock, "bun install"},
    {Ecosystem::node, "bun.lockb", Recipe::Kind::lock, "bun install"},
    {Ecosystem::node, "npm-shrinkwrap.json", Recipe::Kind::lock, "npm ci"},
    {Ecosystem::node, "package-lock.json", Recipe::Kind::lock, "npm ci"},
    {Ecosystem::node, "package.json", Recipe::Kind::manifest, "npm install"},
    {Ecosystem::python, "uv.lock", Recipe::Kind::lock, "uv sync"},
    {Ecosystem::python, "poetry.lock", Recipe::Kind::lock, "poetry install"},
    {Ecosystem::python, "pdm.lock", Recipe::Kind::lock, "pdm install"},
    {Ecosystem::python, "Pipfile.lock", Recipe::Kind::lock, "pipenv sync"},
    {Ecosystem::python, "requirements.txt", Recipe::Kind::manifest, "{0}/bin/pip install -r requirements.txt"},
    {Ecosystem::python, "pyproject.toml", Recipe::Kind::manifest, "{0}/bin/pip install -e ."},
    {Ecosystem::python, "setup.py", Recipe::Kind::manifest, "{0}/bin/pip install -e ."},
    {Ecosystem::conda, "environment.yml", Recipe::Kind::manifest, "conda env create -p ./{0} -f environment.yml"},
    {Ecosystem::php, "composer.lock", Recipe::Kind::lock, "composer install"},
    {Ecosystem::php, "composer.json", Recipe::Kind::manifest, "composer install"},
    {Ecosystem::ruby, "Gemfile.lock", Recipe::Kind::lock, "bundle install"},
    {Ecosystem::ruby, "Gemfile", Recipe::Kind::manifest, "bundle install"},
    {Ecosystem::elixir, "mix.lock", Recipe::Kind::lock, "mix deps.get"},
    {Ecosystem::go, "go.mod", Recipe::Kind::manifest, "go mod vendor"},
});

constexpr std::uint64_t largest_lockfile = 64 << 20;

/// Without carriage returns, which a checkout may add. Empty if it cannot be read.
std::string lockfile_text(const fs::path& top, const fs::path& path) {
  const Fd file = try_open_beneath(try_open_canonical(top), path, OpenAs::input);
  if (!file || status_of(file).type != FileType::file || status_of(file).size > largest_lockfile) return {};
  std::string text(without_bom(read_all(file.get())));
  std::erase(text, '\r');
  return text;
}

class DependencyCheck {
 public:
  DependencyCheck(const Copier& copier, const Installations& installations)
      : copier_(copier), installations_(installations) {}

  std::vector<Dependencies> check() && {
    for (const Installation& installation : installations_.all) add_installed(installation);
    for (const Placement& place : copier_.direction().placements) {
      if (place.is_shared() || !is_within(place.path, copier_.copy())) continue;
      const auto& trees = copier_.direction().worktrees;
      const bool in_inner_worktree = std::ranges::any_of(trees, [&](const Worktree& tree) {
        return is_within(place.path, tree.path) && !is_within(copier_.copy(), tree.path);
      });
      if (in_inner_worktree) continue;
      add_uninstalled(place.path == copier_.copy() ? fs::path() : place.path.lexically_relative(copier_.copy()));
    }
    std::vector<Dependencies> all;
    all.reserve(found_.size());
    for (auto& [key, dependencies] : found_) all.push_back(std::move(dependencies));
    return all;
  }

 private:
  struct Source {
    const Recipe* recipe = nullptr;
    fs::path folder;
  };

  /// A lockfile that was itself carried says nothing of the direction's commit.
  bool is_committed(const fs::path& path) const {
    const fs::path place = copier_.copy() / path;
    return entry_exists(place) && std::ranges::count(installations_.carried, place) == 0;
  }

  /// The nearest lockfile, which in a workspace lies further up; else the folder's own manifest.
  Source source_for(Ecosystem ecosystem, const fs::path& folder) const {
    const auto recipe_in = [&](const fs::path& place, bool manifest) {
      return std::ranges::find_if(recipes, [&](const Recipe& recipe) {
        return recipe.ecosystem == ecosystem && (recipe.kind == Recipe::Kind::manifest) == manifest &&
               is_committed(place / recipe.file);
      });
    };
    for (fs::path outer = folder;; outer = outer.parent_path()) {
      if (const auto* recipe = recipe_in(outer, false); recipe != recipes.end()) return {recipe, outer};
      if (outer.empty()) break;
    }
    const auto* recipe = recipe_in(folder, true);
    return {recipe != recipes.end() ? recipe : nullptr, folder};
  }

  json::value package_in(const fs::path& folder) const {
    try {
      return parse_json(lockfile_text(copier_.copy(), folder / "package.json"));
    } catch (const Error&) {
      return {};  // The package manager says what is wrong with it.
    }
  }

  /// A workspace may have such scripts in any of its packages. What installs hooks is carried.
  bool installing_builds(const fs::path& folder) const {
    const json::value package = package_in(folder);
    if (!member(package, "workspaces").is_null() || is_committed(folder / "pnpm-workspace.yaml")) return true;
    return std::ranges::any_of(std::array{"preinstall", "install", "postinstall", "prepare"}, [&](const char* name) {
      const std::string script = string_at(member(package, "scripts"), name);
      return !script.empty() && script != "husky" && script != "husky install" && script != "lefthook install";
    });
  }

  std::string lack_of(const Installation& installation, const Source& source) const {
    const std::string path = installation.path;
    if (!installation.failure.empty()) return fmt::format("{} was not copied: {}", path, installation.failure);
    if (installation.path.filename() == ".pnp.cjs" && leads_out_of_project(installation.path)) {
      return path + " finds its packages by paths relative to the mainline";
    }
    if (source.recipe == nullptr) return {};
    const fs::path file = source.folder / source.recipe->file;
    if (lockfile_text(copier_.copy(), file) == lockfile_text(copier_.original(), file)) return {};
    return fmt::format("{} differs from the mainline's, whose packages were copied", file.string());
  }

  bool leads_out_of_project(const fs::path& map) const {
    return lockfile_text(copier_.copy(), map).find(R"("packageLocation": "../)") != std::string::npos;
  }

  void add_installed(const Installation& installation) {
    const Source source = source_for(installation.ecosystem, installation.path.parent_path());
    Dependencies& entry = found_[{installation.ecosystem, source.folder}];
    if (!entry.lack.empty()) return;
    entry.directory = normal_path(copier_.copy() / source.folder);
    entry.lack = lack_of(installation, source);
    entry.builds = installation.ecosystem == Ecosystem::node && installing_builds(source.folder);
    if (source.recipe == nullptr) return;
    const std::string environment = shell_word(installation.path.filename().native());
    entry.command = fmt::format(fmt::runtime(source.recipe->command), environment);
    if (!installation.failure.empty() && source.recipe->command.starts_with("{0}")) {
      entry.command = fmt::format("python3 -m venv {} && {}", environment, entry.command);
    }
  }

  /// Of the ecosystems whose packages belong to one checkout, and not to the whole machine.
  void add_uninstalled(const fs::path& folder) {
    for (const Ecosystem ecosystem : {Ecosystem::node, Ecosystem::python, Ecosystem::php, Ecosystem::elixir}) {
      const Source source = source_for(ecosystem, folder);
      const bool installed = std::ranges::any_of(installations_.all, [&](const Installation& each) {
        return each.ecosystem == ecosystem && is_within("/" / folder, normal_path("/" / each.path.parent_path()));
      });
      if (source.recipe == nullptr || installed || !needs_installing(source)) continue;
      found_.try_emplace({ecosystem, source.folder},
                         Dependencies{normal_path(copier_.copy() / source.folder), std::string(source.recipe->command),
                                      "no installed packages were copied from the mainline"});
    }
  }

  bool needs_installing(const Source& source) const {
    if (source.recipe->ecosystem != Ecosystem::node) return source.recipe->kind == Recipe::Kind::lock;
    if (is_committed(source.folder / "node_modules") || is_committed(source.folder / ".pnp.cjs")) return false;
    const json::value package = package_in(source.folder);
    return !object_at(package, "dependencies").empty() || !object_at(package, "devDependencies").empty() ||
           !member(package, "workspaces").is_null() || is_committed(source.folder / "pnpm-workspace.yaml");
  }

  const Copier& copier_;
  const Installations& installations_;
  std::map<std::pair<Ecosystem, fs::path>, Dependencies> found_;
};

}  // namespace

std::vector<Dependencies> check_dependencies(const Copier& copier, const Installations& installations) {
  return DependencyCheck(copier, installations).check();
}

}  // namespace banyan
