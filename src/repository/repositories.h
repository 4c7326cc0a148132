#pragma once

#include "git/changes.h"
#include "scope/location.h"

namespace banyan {

class FileTables;
class SessionScope;

/// The part of a repository that lies in a root, or a root that is a plain folder.
struct ScopedRepository {
  std::string root;
  fs::path directory;        // the root's, or that of a repository nested in it
  fs::path work_tree;        // `directory` or above it; empty for a plain folder
  std::string label_prefix;  // of `directory`: "web:" or "tools:cli/"
  std::string note;          // why a folder counts as plain, or why the search in it is incomplete

  bool is_plain() const { return work_tree.empty(); }
  /// "web" or "tools:cli".
  std::string name() const;
  /// `root:path` for a path that is relative to the work tree and lies in `directory`.
  std::string label(std::string_view path) const;
};

/// In the order of the roots, each plain folder followed by the repositories in it, ignored folders aside. No file
/// is covered twice. Follows the roots, never a widened boundary. Runs nothing.
std::vector<ScopedRepository> repositories_in(FileTables& tables, const Boundary& boundary);

/// The innermost repository that holds this canonical path of a root, as far as it lies in that root; else the root as
/// a plain folder.
ScopedRepository repository_holding(const Scope& scope, const fs::path& path);

/// Of what lies in its `directory`. Whoever has a git of the session's at hand passes `git_in`, which saves planning
/// one.
RepositoryStatus status_of(const SessionScope& session, const ScopedRepository& repository,
                           const std::stop_token& stop = {}, std::function<Git(const fs::path&)> git_in = {});

}  // namespace banyan
