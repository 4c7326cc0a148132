#pragma once

#include "api/request.h"
#include "repository/repositories.h"

namespace banyan {

/// The directory that a `root` argument names: a root, or a folder in one. By default the active project. Only a
/// read falls back from an unknown root to the primary project.
fs::path directory_argument(Request& request, std::string typed, Intent intent);

/// A path as git sees it: a final link is the file itself. A relative one is in `directory`. It need not exist.
fs::path path_for_git(Request& request, const fs::path& directory, const std::string& typed, Intent intent);

/// What a git tool was asked about.
struct GitTarget {
  ScopedRepository repository;
  std::string path;  // relative to the repository's `directory`, which is "."

  /// Empty if it is the whole repository.
  std::vector<std::string> pathspec() const;
  std::string label() const { return path == "." ? repository.name() : repository.label_prefix + path; }
};

/// For a path from `path_for_git`.
GitTarget git_target_at(const Scope& scope, const fs::path& path);

/// Either argument may be empty. The target may be a plain folder.
GitTarget git_target(Request& request, const std::string& root, const std::string& path);

/// The repositories beneath a target that is a plain folder.
std::vector<ScopedRepository> repositories_beneath(Request& request, const GitTarget& target);

/// Throws for a plain folder, naming the repositories in it.
void require_repository(Request& request, const GitTarget& target);

}  // namespace banyan
