#pragma once

#include <functional>
#include <optional>

#include "workspace/workspace.h"

namespace banyan {

class Database;

/// The saved workspaces. A change is checked, and then made whole or not at all.
class Workspaces {
 public:
  explicit Workspaces(Database& database) : database_(database) {}

  /// By name.
  std::vector<Workspace> list() const;
  std::optional<Workspace> with_id(const std::string& id) const;
  std::optional<Workspace> find(const std::string& name) const;
  /// Throws with the names that exist.
  Workspace named(const std::string& name) const;
  /// The one with a project that holds this canonical path, or whose folder it is. Throws if there are several.
  std::optional<Workspace> holding(const fs::path& path) const;
  /// From now on this very folder, though it is in no project, stands for the workspace.
  void adopt_folder(const std::string& id, const fs::path& folder);
  /// For a path that none holds: how to name those whose projects lie beneath it. Empty if there are none.
  std::string hint_at_those_beneath(const fs::path& path) const;

  /// Checks it. Roots without an id get one, and the first project is primary unless another is.
  void prepare(Workspace& workspace);
  /// Adds or replaces a prepared one. `WorkspaceEditor` calls these three, and sees to all that must follow.
  void save(const Workspace& workspace);
  void remove(const std::string& id);

  /// The id that a directory has in any workspace and in none, so that a project which is removed and
  /// added again is the same project. It follows the project when that is relocated.
  std::string project_id(const fs::path& path);

  /// Empty if it has none yet.
  std::string known_project_id(const fs::path& path) const;
  /// Where the project is, or was last. Empty if that is not known.
  fs::path place_of(const std::string& project_id) const;

 private:
  std::vector<Workspace> load(const std::string& condition, const std::string& value) const;
  void require_free_name(const Workspace& workspace) const;
  void follow_relocation(const Project& project, const fs::path& old_path);

  Database& database_;
};

}  // namespace banyan
