#include "repository/repositories.h"

#include <fmt/format.h>

#include <algorithm>

#include "git/repository.h"
#include "git/work_tree.h"
#include "index/status_cache.h"
#include "sandbox/sandbox.h"
#include "session/session.h"

namespace banyan {
namespace {

/// A broken repository counts, so that git gets to say what is wrong with it. The empty `.git` that some sandboxes
/// leave behind does not, nor does a bare repository in the folder of its worktrees.
bool has_git_entry(const fs::path& directory) {
  std::error_code error;
  if (!fs::exists(directory / ".git", error) || fs::is_empty(directory / ".git", error)) return false;
  const auto repository = repository_at(directory);
  return !repository || !is_bare(*repository);
}

ScopedRepository scoped(const Root& root, const fs::path& directory, fs::path work_tree) {
  const std::string inner = directory == root.path ? "" : directory.lexically_relative(root.path).string() + '/';
  return {root.name, directory, std::move(work_tree), root.name + ':' + inner};
}

/// The outermost ones. Notes on `folder` what could not be searched.
std::vector<ScopedRepository> nested_repositories(FileTables& tables, const Boundary& boundary, const Root& root,
                                                  ScopedRepository& folder) {
  std::vector<ScopedRepository> found;
  try {
    for (const auto& prefix : tables.current(boundary, root).git_directories) {
      const fs::path path = normal_path(root.path / prefix);
      if (boundary.scope().owner(path) != &root || !has_git_entry(path)) continue;
      if (found.empty() || !is_within(path, found.back().directory)) found.push_back(scoped(root, path, path));
    }
  } catch (const Error& error) {
    folder.note = fmt::format("it could not be searched for repositories: {}", error.what());
  }
  return found;
}

/// Leaves out the other repositories of a plain folder, since each makes a sandbox slower to start.
Git git_for_reading(const SessionScope& session, const ScopedRepository& repository, const fs::path& directory) {
  SandboxPolicy policy = session.sandbox_policy();
  const bool self_contained = fs::is_directory(fs::symlink_status(repository.work_tree / ".git"));
  for (Root& root : policy.scope.roots) {
    const bool holds_it = root.name == repository.root && is_within(repository.work_tree, root.path);
    if (holds_it && self_contained && root.path != repository.work_tree)
      root.path = root.spelling = repository.work_tree;
  }
  return {directory, session.caller(), confined_runner(std::move(policy))};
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
  auto enclosing = enclosing_repository(root->path);
  if (enclosing && is_bare(*enclosing)) enclosing.reset();
  const bool usable = enclosing && scope.owner(enclosing->work_tree) != nullptr;
  ScopedRepository repository = scoped(*root, root->path, usable ? enclosing->work_tree : fs::path());
  if (enclosing && !usable) repository.note = "the repository around it is outside the scope";
  return repository;
}

std::vector<ScopedRepository> repositories_in(FileTables& tables, const Boundary& boundary) {
  const Scope& scope = boundary.scope();
  std::vector<ScopedRepository> all;
  for (const Root& root : scope.roots) {
    if (root.kind == RootKind::repository || scope.owner(root.path) != &root) continue;
    ScopedRepository own = repository_holding(scope, root.path);
    std::vector<ScopedRepository> nested;
    if (own.is_plain()) nested = nested_repositories(tables, boundary, root, own);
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

RepositoryStatus status_of(const SessionScope& session, const ScopedRepository& repository, const std::stop_token& stop,
                           std::function<Git(const fs::path&)> git_in) {
  const Boundary boundary = session.boundary();
  const Root& root = session.scope().root(repository.root);
  // The cache watches the repository's own refs.
  session.exchange_git();
  const auto layout = repository_at(repository.work_tree);
  const auto tree = layout ? session.tree_for_git(repository.directory) : std::nullopt;
  if (!tree) {
    return read_status(
        session.git(repository.directory),
        repository.directory != repository.work_tree ? std::vector<std::string>{"."} : std::vector<std::string>(),
        stop);
  }
  // What git can see, and so what it says, depends on the sandbox and on its own variables.
  std::string key = fmt::format("{}\n{}\n{}", repository.directory.string(), session.record().sandboxed,
                                session.scope().boundary.string());
  for (const Root& each : session.scope().roots) key.append("\n").append(each.path);
  for (const auto& [name, value] : boundary.caller().env) {
    if (name.starts_with("GIT_")) key += fmt::format("\n{}={}", name, value);
  }
  if (!git_in) git_in = [&](const fs::path& directory) { return git_for_reading(session, repository, directory); };
  return session.host().statuses.status(
      {key, *layout, *tree, repository.label_prefix.substr(root.name.size() + 1), boundary.caller(), std::move(git_in),
       [&] { return session.host().tables.current(boundary, root); }},
      stop);
}

}  // namespace banyan
