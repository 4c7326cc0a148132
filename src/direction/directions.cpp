#include "direction/directions.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/error.h"
#include "base/shell.h"
#include "base/spelling.h"
#include "base/text.h"
#include "direction/removed_directions.h"
#include "direction/spare/spare.h"
#include "store/database.h"
#include "workspace/workspace.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

DirectionState state_named(std::string_view name) {
  if (name == name_of(DirectionState::ready)) return DirectionState::ready;
  return name == name_of(DirectionState::removing) ? DirectionState::removing : DirectionState::isolating;
}

Columns direction_columns(Direction& direction) {
  return {{"id", direction.id},
          {"workspace", direction.workspace_id},
          {"name", direction.name},
          {"goal", direction.goal},
          {"state", direction.state, word_of<DirectionState>, state_named},
          {"progress", direction.progress},
          {"directory", direction.directory},
          {"port", direction.port},
          {"created_at", direction.created_at}};
}

Columns worktree_columns(Worktree& tree) {
  return {{"name", tree.name},
          {"mainline", tree.mainline},
          {"path", tree.path},
          {"common_dir", tree.common_dir},
          {"git_dir", tree.git_dir},
          {"branch", tree.branch},
          {"own_branch", tree.own_branch},
          {"base_branch", tree.base_branch},
          {"base_commit", tree.base_commit}};
}

Columns placement_columns(Placement& place) {
  return {{"root", place.root_id}, {"mainline", place.mainline}, {"path", place.path}};
}

}  // namespace

std::vector<Direction> Directions::load(const std::string& condition, const std::string& value) const {
  std::vector<Direction> directions;
  database_.transaction([&] {
    directions =
        database_.select(direction_columns, "directions WHERE " + condition + " ORDER BY created_at, rowid", {value});
    for (Direction& direction : directions) {
      direction.worktrees = database_.list("worktrees", {"direction", direction.id}, worktree_columns);
      direction.placements = database_.list("placements", {"direction", direction.id}, placement_columns);
    }
  });
  return directions;
}

std::vector<Direction> Directions::all() const { return load("id != ?", ""); }

std::vector<Direction> Directions::of_workspace(const std::string& workspace_id) const {
  return load("workspace = ?", workspace_id);
}

std::optional<Direction> Directions::with_id(const std::string& id) const { return first_of(load("id = ?", id)); }

Direction Directions::named(const Workspace& workspace, const std::string& name) const {
  std::vector<std::string> names;
  for (Direction& direction : of_workspace(workspace.id)) {
    if (direction.name == name) return std::move(direction);
    names.push_back(direction.name);
  }
  const std::string cause = fmt::format("{} has no direction named {}", workspace.name, name);
  if (std::ranges::count(RemovedDirections(database_).of_workspace(workspace.id), name, &RemovedDirection::name) > 0)
    throw Error(ErrorKind::not_found, cause, "It was removed. See `banyan direction removed` for what it left.");
  throw Error(ErrorKind::not_found, cause,
              names.empty() ? "Open one with `banyan direction new NAME`."
                            : fmt::format("{}Its directions are: {}.", did_you_mean(name, names), join(names, ", ")));
}

std::optional<Direction> Directions::holding(const fs::path& path) const {
  for (const Row& row : database_.query("SELECT id, directory FROM directions")) {
    if (is_within(path, row.get("directory"))) return with_id(row.get("id"));
  }
  return std::nullopt;
}

std::vector<fs::path> Directions::written_by_sessions(const Workspace* workspace) const {
  std::vector<fs::path> paths;
  for (const SavedRoot* root : workspace != nullptr ? workspace->roots() : std::vector<const SavedRoot*>()) {
    if (root->writable) paths.push_back(root->path);
  }
  std::ranges::move(database_.values<fs::path>("SELECT path FROM worktrees"), std::back_inserter(paths));
  return paths;
}

void Directions::save(const Direction& direction) {
  database_.transaction([&] {
    database_.write("INSERT INTO directions", direction_columns, direction, {},
                    "ON CONFLICT (id) DO UPDATE SET name = :name, state = :state, progress = :progress, directory = "
                    ":directory, port = :port");
    database_.set_list("worktrees", {"direction", direction.id}, worktree_columns, direction.worktrees);
    database_.set_list("placements", {"direction", direction.id}, placement_columns, direction.placements);
  });
}

void Directions::refuse_as_root(const fs::path& path) const {
  for (fs::path outer = path; outer.has_relative_path(); outer = outer.parent_path()) {
    if (!read_spare(outer)) continue;
    throw Error(ErrorKind::refused, path.string() + " lies in a spare, where nothing that is written would last",
                "Open a direction with `banyan direction new NAME`, and work there.");
  }
  for (const Direction& direction : database_.select(direction_columns, "directions")) {
    if (!is_within(path, direction.directory) && path != direction.directory.parent_path()) continue;
    const Workspace workspace = Workspaces(database_).with_id(direction.workspace_id).value();
    throw Error(
        ErrorKind::refused,
        fmt::format("{} belongs to the direction {}, and only its sessions reach it", path.string(), direction.name),
        fmt::format("No workspace can have it as a root. Work there with `-w {} -d {}`.", shell_word(workspace.name),
                    shell_word(direction.name)));
  }
}

void Directions::set_goal(const std::string& id, const std::string& goal) {
  database_.execute("UPDATE directions SET goal = ? WHERE id = ?", {goal, id});
}

// If a power failure brings the record back, what is left of the direction is deleted once more.
void Directions::forget(const std::string& id) {
  database_.unsynced_transaction([&] { database_.execute("DELETE FROM directions WHERE id = ?", {id}); });
}

}  // namespace banyan
