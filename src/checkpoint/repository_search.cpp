#include "checkpoint/repository_search.h"

#include <algorithm>

#include "git/work_tree.h"
#include "scope/location.h"

namespace banyan {
namespace {

std::optional<Repository> writable_repository_at(const fs::path& place, const Scope& scope) {
  const fs::path entry = place / ".git";
  // In whatever state: one command can break a repository, and the next repair it.
  if (entry_type(entry) == fs::file_type::directory) return Repository{place, entry, entry};
  if (!entry_exists(entry)) return Repository{place, place, place};
  auto repository = repository_at(place);
  if (!repository) return std::nullopt;
  const auto is_writable = [&](const fs::path& directory) {
    const Root* owner = scope.owner(directory);
    if (owner != nullptr && owner->kind != RootKind::repository) return owner->writable;
    return points_back(*repository);
  };
  return is_writable(repository->git_dir) && is_writable(repository->common_dir) ? repository : std::nullopt;
}

std::string name_of_place(const fs::path& place, const Scope& scope) {
  const Root* owner = scope.owner(place);
  return owner != nullptr && owner->path == place ? owner->name : scope.label(place);
}

}  // namespace

std::vector<CapturedRepository> find_repositories(const CaptureSource& source, std::vector<fs::path> places) {
  const Scope& scope = source.boundary.scope();
  for (const Root& outer : scope.roots) {
    const auto is_writable_part = [&](const Root& root) { return root.writable && is_within(root.path, outer.path); };
    if (outer.kind == RootKind::repository && std::ranges::any_of(scope.roots, is_writable_part) &&
        entry_exists(outer.path / ".git")) {
      places.push_back(outer.path);
    }
  }
  std::vector<CapturedRepository> found;
  const auto add = [&](CapturedRepository repository) {
    if (std::ranges::find(found, repository.git_dir, &CapturedRepository::git_dir) != found.end()) return;
    repository.name = name_of_place(repository.place, scope);
    repository.guarded = source.guards_git;
    found.push_back(std::move(repository));
  };
  std::ranges::for_each(source.repositories, add);
  for (const fs::path& place : places) {
    if (const auto repository = writable_repository_at(place, scope)) {
      add({"", place, repository->git_dir, repository->common_dir});
    }
  }
  std::ranges::for_each(source.former_repositories, add);
  return found;
}

std::vector<fs::path> outermost_git_directories(const std::vector<CapturedRepository>& repositories) {
  std::set<fs::path> all;
  for (const CapturedRepository& repository : repositories) {
    all.insert({repository.git_dir, repository.common_dir});
    if (!repository.private_dir.empty()) all.insert(repository.private_dir);
  }
  std::vector<fs::path> outermost;
  for (const fs::path& directory : all) {
    const auto holds_it = [&](const fs::path& outer) {
      return is_within(directory, outer / "worktrees") || is_within(directory, outer / "modules");
    };
    if (std::ranges::none_of(outermost, holds_it)) outermost.push_back(directory);
  }
  return outermost;
}

}  // namespace banyan
