#pragma once

#include <optional>

#include "direction/direction.h"

namespace banyan {

class Database;
struct Workspace;

/// The stored directions. It holds no state, so anyone with the database can make one.
class Directions {
 public:
  explicit Directions(Database& database) : database_(database) {}

  /// The oldest first.
  std::vector<Direction> all() const;
  std::vector<Direction> of_workspace(const std::string& workspace_id) const;
  std::optional<Direction> with_id(const std::string& id) const;
  /// Throws with the names that exist.
  Direction named(const Workspace& workspace, const std::string& name) const;
  /// The one whose directory holds this canonical path.
  std::optional<Direction> holding(const fs::path& path) const;
  /// What sessions can write: the worktrees of all directions, and the writable roots of the workspace, if any.
  std::vector<fs::path> written_by_sessions(const Workspace* workspace) const;

  /// Throws if this canonical path is a direction's or a spare's, or the folder of them all, and so cannot be a root.
  void refuse_as_root(const fs::path& path) const;

  /// Adds it, or replaces all but its goal, which only the ledgers change.
  void save(const Direction& direction);
  void set_goal(const std::string& id, const std::string& goal);
  /// Only the record.
  void forget(const std::string& id);

 private:
  std::vector<Direction> load(const std::string& condition, const std::string& value) const;

  Database& database_;
};

}  // namespace banyan
