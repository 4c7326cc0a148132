#include "direction/carry/installations.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/text.h"
#include "direction/carry/names.h"
#include "os/delete_tree.h"

namespace banyan {
namespace {

struct InstalledNames {
  Ecosystem ecosystem;
  std::string_view names;
  std::string_view manifest;  // beside them
};

constexpr auto installed_names = std::to_array<InstalledNames>({
    {Ecosystem::node, "node_modules .pnp.* .yarn", "package.json"},
    {Ecosystem::php, "vendor", "composer.json"},
    {Ecosystem::ruby, "vendor .bundle", "Gemfile"},
    {Ecosystem::elixir, "deps", "mix.exs"},
    {Ecosystem::go, "vendor", "go.mod"},
});

// What installing leaves among the sources: lockfiles that are not committed, and the parts of an editable install.
constexpr std::string_view installed_beside =
    "package-lock.json pnpm-lock.yaml yarn.lock uv.lock poetry.lock composer.lock Gemfile.lock Cargo.lock go.work "
    "go.work.sum *.egg-info *.abi3.so *-linux-gnu.so *-linux-musl.so _version.py";

std::optional<Ecosystem> ecosystem_installed_at(const fs::path& place) {
  for (const auto& [ecosystem, names, manifest] : installed_names) {
    if (is_among(place.filename().native(), names) && entry_exists(place.parent_path() / manifest)) return ecosystem;
  }
  if (entry_exists(place / "pyvenv.cfg")) return Ecosystem::python;
  return entry_exists(place / "conda-meta") ? std::optional(Ecosystem::conda) : std::nullopt;
}

/// Launchers, activation scripts, and the records by which editable installs and package managers find their way.
bool holds_installed_paths(const fs::path& path) {
  return is_among(path.parent_path().filename().native(), "bin .bin site-packages .bundle") ||
         is_among(path.filename().native(), "pyvenv.cfg direct_url.json .modules.yaml .pnpm-workspace-state*");
}

class InstallationCarrier {
 public:
  explicit InstallationCarrier(Copier& copier) : copier_(copier) {}

  Installations carry(const std::vector<std::string>& ignored, const FindCommitted& find_committed) && {
    for (const std::string& entry : ignored) sort_out(normal_path(entry));
    // Not every project ignores these.
    for (const char* name : {".venv", "venv", "node_modules"}) {
      if (!found_.contains(name) && is_installation(copier_.original() / name)) sort_out(name);
    }
    std::vector<fs::path> entries;
    for (const auto& [path, found] : found_) entries.insert(entries.end(), found.entries.begin(), found.entries.end());
    const std::set<fs::path> committed = find_committed(entries);
    for (auto& [path, found] : found_) {
      std::erase_if(found.entries, [&](const fs::path& entry) { return committed.contains(entry); });
      if (found.entries.empty() || !committed.contains(path.parent_path())) continue;
      std::string failure = found.ecosystem == Ecosystem::conda ? "a conda environment cannot be moved"
                                                                : carry_whole(path, found.entries);
      if (found.ecosystem) result_.all.push_back({*found.ecosystem, path, std::move(failure)});
    }
    return std::move(result_);
  }

 private:
  /// Git lists an installation's entries one by one if it ignores itself, or if a part of it is committed.
  struct Found {
    std::optional<Ecosystem> ecosystem;
    std::vector<fs::path> entries;
  };

  void sort_out(const fs::path& entry) {
    fs::path path;
    for (const fs::path& name : entry) {
      path /= name;
      if (plain_.contains(path)) continue;
      if (const auto known = found_.find(path); known != found_.end()) return known->second.entries.push_back(entry);
      const auto ecosystem = ecosystem_installed_at(copier_.original() / path);
      if (ecosystem || is_among(name.native(), installed_beside)) {
        found_[path] = {ecosystem, {entry}};
        return;
      }
      if (path != entry) plain_.insert(path);
    }
  }

  /// Returns why it failed, and then leaves none of it.
  std::string carry_whole(const fs::path& installation, const std::vector<fs::path>& entries) {
    const std::size_t recorded = result_.carried.size();
    try {
      const bool ignores_itself = std::ranges::count(entries, installation / ".gitignore") > 0;
      for (const fs::path& entry : entries) {
        copier_.mirror(entry, holds_installed_paths);
        if (!ignores_itself) keep_from_commits(copier_.copy() / entry);
      }
      result_.entries.insert(result_.entries.end(), entries.begin(), entries.end());
      return {};
    } catch (const Error& cause) {
      if (cause.kind() == ErrorKind::cancelled) throw;
      result_.carried.resize(recorded);
      for (const fs::path& entry : entries) delete_around_worktrees(copier_.copy() / entry);
      return cause.what();
    }
  }

  /// The rule that ignores it in the mainline may not be committed.
  void keep_from_commits(const fs::path& place) {
    if (entry_type(place) != fs::file_type::directory) return result_.carried.push_back(place);
    const Fd rules = try_create_file(open_canonical(place), ".gitignore");
    if (!rules) return;
    write_all(rules.get(), "# Banyan copied this folder from the mainline.\n*\n");
    result_.carried.push_back(place / ".gitignore");
  }

  void delete_around_worktrees(const fs::path& place) const {
    const auto& trees = copier_.direction().worktrees;
    if (std::ranges::none_of(trees, [&](const Worktree& tree) { return is_within(tree.path, place); })) {
      delete_tree(place);
    }
  }

  Copier& copier_;
  std::map<fs::path, Found> found_;
  std::set<fs::path> plain_;  // folders that are no installation
  Installations result_;
};

}  // namespace

bool is_installation(const fs::path& place) {
  const auto ecosystem = entry_type(place) == fs::file_type::directory ? ecosystem_installed_at(place) : std::nullopt;
  return ecosystem == Ecosystem::python || (ecosystem && place.filename() == "node_modules");
}

std::set<fs::path> committed_among(const Git& git, const std::string& commit, const std::vector<fs::path>& paths) {
  constexpr std::size_t batch = 1000;
  std::set<fs::path> committed{""};
  for (std::size_t at = 0; at < paths.size(); at += batch) {
    std::vector<std::string> arguments{"ls-tree", "-z", "-t", "--name-only", commit, "--"};
    arguments.insert(arguments.end(), paths.begin() + at, paths.begin() + std::min(at + batch, paths.size()));
    const std::string listing = git.run(arguments);
    for (const std::string_view path : split(listing, '\0')) committed.emplace(path);
  }
  return committed;
}

Installations carry_installations(Copier& copier, const std::vector<std::string>& ignored,
                                  const FindCommitted& find_committed) {
  return InstallationCarrier(copier).carry(ignored, find_committed);
}

}  // namespace banyan
