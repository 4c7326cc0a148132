#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/enums.h"
#include "base/time.h"
#include "os/files.h"

namespace banyan {

inline constexpr std::size_t project_limit = 16;
inline constexpr std::size_t context_root_limit = 64;

/// What projects and context roots have in common.
struct SavedRoot {
  std::string id;
  std::string name;
  fs::path path;      // canonical
  fs::path spelling;  // as it was registered, perhaps through links
  bool writable = true;
};

struct Project : SavedRoot {
  std::string display_name;  // what a .code-workspace file calls it, if that cannot be its name
};

BOOST_DEFINE_ENUM_CLASS(ContextRole, dependency, tooling);

struct ContextRoot : SavedRoot {
  ContextRole role{};
  std::string parent_id;  // of a project or another context root; may be empty
};

struct Workspace {
  std::string id;
  std::string name;
  std::vector<Project> projects;
  std::vector<ContextRoot> context_roots;
  std::string primary_id;
  Timestamp created_at = 0;

  /// Throws with the list of projects if there is none of that name.
  Project& project(std::string_view project_name);
  const Project* project_with_id(std::string_view project_id) const;
  const Project& primary() const { return *project_with_id(primary_id); }
  /// The innermost project that holds this canonical path.
  const Project* project_holding(const fs::path& path) const;

  /// The projects, then the context roots.
  std::vector<const SavedRoot*> roots() const;
  /// Throws with the list of roots if there is none of that name.
  const SavedRoot& root_named(std::string_view root_name) const;
  const SavedRoot* root_with_id(std::string_view root_id) const;
  std::set<std::string> root_names() const;

  /// The context root at this directory, with this role. A new one is read-only and has no id yet.
  ContextRoot& mount(const fs::path& spelling, ContextRole role);
  /// Its children pass to its parent.
  void remove(std::string_view root_id);

  /// Throws if it is past a limit, or has an unusable name, a name or directory twice, or a cycle.
  void check() const;
};

/// The canonical path of an absolute one. Throws unless that is a directory that can be a root.
fs::path root_directory(const fs::path& spelling);

/// Whether a canonical path still is one, and a directory.
bool directory_stands(const fs::path& path);

}  // namespace banyan
