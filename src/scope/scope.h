#pragma once

#include <string>
#include <vector>

#include "os/files.h"

namespace banyan {

enum class RootKind {
  project,
  dependency,  // a context root
  tooling,     // a context root
  added,       // by --add-dir
  repository,  // the rest of the repository that a project is a subfolder of
};

std::string_view name_of(RootKind kind);
RootKind root_kind_named(std::string_view name);

struct Root {
  RootKind kind = RootKind::project;
  std::string name;
  fs::path path;      // canonical
  fs::path spelling;  // as it was registered, perhaps through links
  bool writable = true;
  std::string project_id;  // empty for the rest of a repository
  std::string parent;      // the name of the root that a context root belongs to
  fs::path mainline_path;  // of a root that lies in a direction's worktree; else empty

  bool operator==(const Root&) const = default;
};

std::string_view access_of(const Root& root);

/// What a session may touch. Frozen when the session is created.
struct Scope {
  std::vector<Root> roots;  // may nest: the innermost owns a file
  std::size_t primary_index = 0;
  std::size_t active_index = 0;
  fs::path boundary;  // canonical; empty unless widened with `--workspace DIR`

  const Root& primary() const { return roots.at(primary_index); }
  const Root& active() const { return roots.at(active_index); }

  const Root* find(std::string_view name) const;
  /// Throws with the list of roots if there is none of that name.
  const Root& root(std::string_view name) const;
  /// The innermost root that holds this canonical path.
  const Root* owner(const fs::path& path) const;
  /// `search_order` without a root that is a second name for a directory, so that each file is in one.
  std::vector<const Root*> file_owners() const;
  /// The active project first, then the others in order.
  std::vector<const Root*> search_order() const;
  /// With the boundary at the roots, however far it was widened.
  Scope without_widening() const { return {roots, primary_index, active_index}; }
  std::vector<fs::path> writable_paths() const;
  /// Whether it can write this path, or something beneath it.
  bool writes_in_or_around(const fs::path& path) const;
  /// Whether it can write a directory that the other can.
  bool shares_files_with(const Scope& other) const;

  /// Separated by commas.
  std::string names() const;
  /// `root:path` for a canonical path, or the path itself if no root holds it.
  std::string label(const fs::path& path) const;
};

}  // namespace banyan
