#include "repository/changed_projects.h"

#include <algorithm>

#include "direction/directions.h"
#include "direction/ignored_files.h"
#include "repository/repositories.h"
#include "session/session_scope.h"

namespace banyan {
namespace {

bool differs_from_mainline(const Git& git, const Worktree& tree) {
  const auto compare = [&](const std::string& base) {
    return git.try_run({"diff", "--quiet", "--no-ext-diff", base + "...HEAD", "--", "."}).status;
  };
  const int status = tree.base_branch.empty() ? -1 : compare("refs/heads/" + tree.base_branch);
  return (status == 0 || status == 1 ? status : compare(tree.base_commit)) != 0;
}

bool repository_has_changes(const SessionScope& session, const ScopedRepository& repository, const Worktree* tree,
                            const std::stop_token& stop) try {
  const RepositoryStatus status = status_of(session, repository, stop);
  const std::set<std::string> carried = tree != nullptr ? carried_files(*tree) : std::set<std::string>();
  const auto is_work = [&](const StatusEntry& entry) {
    return entry.unstaged != FileState::untracked || !carried.contains(entry.path);
  };
  if (std::ranges::any_of(status.entries, is_work)) return true;
  if (tree == nullptr) return status.ahead > 0;
  return status.head != tree->base_commit && differs_from_mainline(session.git(repository.directory), *tree);
} catch (const Error& failure) {
  if (failure.kind() == ErrorKind::cancelled) throw;
  return true;
}

}  // namespace

std::set<std::string> changed_projects(const SessionScope& session, const std::stop_token& stop) {
  const Direction direction =
      Directions(session.host().database).with_id(session.record().direction_id).value_or(Direction());
  std::set<std::string> changed;
  for (const ScopedRepository& repository : repositories_in(session.host().tables, session.boundary())) {
    if (!session.scope().root(repository.root).writable || changed.contains(repository.root)) continue;
    const auto tree = std::ranges::find(direction.worktrees, repository.work_tree, &Worktree::path);
    if (repository.is_plain() ||
        repository_has_changes(session, repository, tree != direction.worktrees.end() ? &*tree : nullptr, stop)) {
      changed.insert(repository.root);
    }
  }
  return changed;
}

}  // namespace banyan
