#include "session/repositories.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "git/repository.h"
#include "index/ignore.h"
#include "index/ignore_settings.h"
#include "session/session.h"

namespace banyan {
namespace {

constexpr std::size_t most_folders_searched = 20'000;
constexpr std::size_t most_nested_repositories = 128;
constexpr std::size_t most_ignore_bytes = 4'000'000;

/// A broken repository counts, so that git gets to say what is wrong with it. The empty `.git` that some sandboxes
/// leave behind does not.
bool has_git_entry(const fs::path& directory) {
  std::error_code error;
  return fs::exists(directory / ".git", error) && !fs::is_empty(directory / ".git", error);
}

ScopedRepository scoped(const Root& root, const fs::path& directory, fs::path work_tree) {
  const std::string inner = directory == root.path ? "" : directory.lexically_relative(root.path).string() + '/';
  return {root.name, directory, std::move(work_tree), root.name + ':' + inner};
}

IgnoreRules with_ignore_file(const IgnoreRules& rules, const Fd& directory, const fs::path& path) {
  const Fd file = try_open_beneath(directory, ".gitignore", OpenAs::input);
  if (!file || status_of(file).type != FileType::file) return rules;
  std::string content(std::min<std::uint64_t>(status_of(file).size, most_ignore_bytes), '\0');
  content.resize(read_at(file, 0, content));
  return rules.with(path.native(), content);
}

IgnoreRules users_ignore_rules(const Caller& caller, const fs::path& top) {
  const auto settings = IgnoreSettings::read(caller, std::nullopt);
  IgnoreRules rules(settings.ignore_case);
  std::error_code error;
  if (!settings.excludes_file.is_absolute() || !fs::is_regular_file(settings.excludes_file, error)) return rules;
  return rules.with(top.native(), read_file(settings.excludes_file).value_or(""));
}

/// Breadth first, so that a limit costs the deepest ones. Notes on `folder` what it could not search.
std::vector<ScopedRepository> nested_repositories(const Boundary& boundary, const Root& root,
                                                  ScopedRepository& folder) {
  std::vector<ScopedRepository> found;
  const Fd top = try_open_canonical(root.path);
  std::deque<std::pair<fs::path, IgnoreRules>> pending{{root.path, users_ignore_rules(boundary.caller(), root.path)}};
  for (std::size_t searched = 0; !pending.empty(); pending.pop_front()) {
    if (++searched > most_folders_searched || found.size() >= most_nested_repositories) {
      folder.note = fmt::format("the search for repositories stopped at its limit of {} folders or {} repositories",
                                most_folders_searched, most_nested_repositories);
      break;
    }
    const auto& [path, outer_rules] = pending.front();
    if (path != root.path && has_git_entry(path)) {
      found.push_back(scoped(root, path, path));
      continue;
    }
    const Fd directory = try_open_beneath(top, path.lexically_relative(root.path), OpenAs::directory);
    if (!directory) {
      folder.note = boundary.scope().label(path) + " could not be searched for repositories";
      continue;
    }
    const IgnoreRules rules = with_ignore_file(outer_rules, directory, path);
    for (const DirectoryEntry& entry : list_entries(directory)) {
      if (entry.type != FileType::directory || is_git_name(entry.name)) continue;
      const fs::path inner = path / entry.name;
      if (rules.ignores(inner.native(), true) || boundary.is_reserved(inner)) continue;
      if (boundary.scope().owner(inner) == &root) pending.emplace_back(inner, rules);
    }
  }
  std::ranges::sort(found, {}, &ScopedRepository::directory);
  return found;
}

}  // namespace

std::string ScopedRepository::name() const { return label_prefix.substr(0, label_prefix.size() - 1); }

std::string ScopedRepository::label(std::string_view path) const {
  const std::size_t above = directory.native().size() - work_tree.native().size();
  return label_prefix + std::string(path.substr(std::min(above, path.size())));
}

ScopedRepository repository_holding(const Scope& scope, const fs::path& path) {
  const Root* root = scope.owner(path);
  if (root == nullptr) {
    throw Error(ErrorKind::refused, fmt::format("{} is in no root, and git follows the roots only", path.string()),
                fmt::format("The roots are: {}.", scope.names()));
  }
  for (fs::path directory = path; is_within(directory, root->path); directory = directory.parent_path()) {
    if (has_git_entry(directory)) return scoped(*root, directory, directory);
    if (directory == root->path) break;
  }
  const auto enclosing = enclosing_repository(root->path);
  const bool usable = enclosing && scope.owner(enclosing->work_tree) != nullptr;
  ScopedRepository repository = scoped(*root, root->path, usable ? enclosing->work_tree : fs::path());
  if (enclosing && !usable) repository.note = "the repository around it is outside the scope";
  return repository;
}

std::vector<ScopedRepository> repositories_in(const Boundary& boundary) {
  const Scope& scope = boundary.scope();
  std::vector<ScopedRepository> all;
  for (const Root& root : scope.roots) {
    if (root.kind == RootKind::repository || scope.owner(root.path) != &root) continue;
    ScopedRepository own = repository_holding(scope, root.path);
    std::vector<ScopedRepository> nested;
    if (own.is_plain()) nested = nested_repositories(boundary, root, own);
    all.push_back(std::move(own));
    all.insert(all.end(), nested.begin(), nested.end());
  }
  const std::vector<ScopedRepository> candidates = all;
  std::erase_if(all, [&](const ScopedRepository& inner) {
    return !inner.is_plain() && std::ranges::any_of(candidates, [&](const ScopedRepository& outer) {
      return outer.work_tree == inner.work_tree && outer.directory != inner.directory &&
             is_within(inner.directory, outer.directory);
    });
  });
  return all;
}

RepositoryStatus status_of(const Session& session, const ScopedRepository& repository, const std::stop_token& stop) {
  std::vector<std::string> paths;
  if (repository.directory != repository.work_tree) paths.emplace_back(".");
  return read_status(session.git(repository.directory), paths, stop);
}

}  // namespace banyan
