#include "direction/directions.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "store/database.h"
#include "workspace/workspace.h"

namespace banyan {
namespace {

DirectionState state_named(std::string_view name) {
  if (name == name_of(DirectionState::ready)) return DirectionState::ready;
  return name == name_of(DirectionState::removing) ? DirectionState::removing : DirectionState::isolating;
}

}  // namespace

std::vector<Direction> Directions::load(const std::string& condition, const std::string& value) const {
  std::vector<Direction> directions;
  database_.transaction([&] {
    const std::string select =
        "SELECT id, workspace, name, goal, state, progress, directory, port, created_at FROM directions WHERE ";
    for (const Row& row : database_.query(select + condition + " ORDER BY created_at, rowid", {value})) {
      Direction& direction = directions.emplace_back(Direction{row.text(0), row.text(1), row.text(2), row.text(3),
                                                               state_named(row.text(4)), row.text(5), row.text(6),
                                                               static_cast<int>(row.integer(7)), row.integer(8)});
      for (const Row& tree : database_.query(
               "SELECT name, mainline, path, common_dir, git_dir, branch, own_branch, base_branch, base_commit "
               "FROM worktrees WHERE direction = ? ORDER BY position",
               {direction.id})) {
        direction.worktrees.push_back({tree.text(0), tree.text(1), tree.text(2), tree.text(3), tree.text(4),
                                       tree.text(5), tree.integer(6) != 0, tree.text(7), tree.text(8)});
      }
      for (const Row& place : database_.query(
               "SELECT root, mainline, path FROM placements WHERE direction = ? ORDER BY position", {direction.id})) {
        direction.placements.push_back({place.text(0), place.text(1), place.text(2)});
      }
    }
  });
  return directions;
}

std::vector<Direction> Directions::all() const { return load("id != ?", ""); }

std::vector<Direction> Directions::of_workspace(const std::string& workspace_id) const {
  return load("workspace = ?", workspace_id);
}

std::optional<Direction> Directions::with_id(const std::string& id) const {
  auto found = load("id = ?", id);
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

Direction Directions::named(const Workspace& workspace, const std::string& name) const {
  std::vector<std::string> names;
  for (Direction& direction : of_workspace(workspace.id)) {
    if (direction.name == name) return std::move(direction);
    names.push_back(direction.name);
  }
  throw Error(ErrorKind::not_found, fmt::format("{} has no direction named {}", workspace.name, name),
              names.empty() ? "Open one with `banyan direction new NAME`."
                            : fmt::format("Its directions are: {}.", join(names, ", ")));
}

std::optional<Direction> Directions::holding(const fs::path& path) const {
  for (const Row& row : database_.query("SELECT id, directory FROM directions")) {
    if (is_within(path, row.text(1))) return with_id(row.text(0));
  }
  return std::nullopt;
}

std::vector<fs::path> Directions::written_by_sessions(const Workspace* workspace) const {
  std::vector<fs::path> paths;
  for (const SavedRoot* root : workspace != nullptr ? workspace->roots() : std::vector<const SavedRoot*>()) {
    if (root->writable) paths.push_back(root->path);
  }
  for (const Row& row : database_.query("SELECT path FROM worktrees")) paths.emplace_back(row.text(0));
  return paths;
}

void Directions::save(const Direction& direction) {
  database_.transaction([&] {
    database_.execute(
        "INSERT INTO directions VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) "
        "ON CONFLICT (id) DO UPDATE SET name = ?3, state = ?5, progress = ?6, directory = ?7, port = ?8",
        {direction.id, direction.workspace_id, direction.name, direction.goal, name_of(direction.state),
         direction.progress, direction.directory, direction.port, direction.created_at});
    database_.execute("DELETE FROM worktrees WHERE direction = ?", {direction.id});
    database_.execute("DELETE FROM placements WHERE direction = ?", {direction.id});
    int position = 0;
    for (const Worktree& tree : direction.worktrees) {
      database_.execute("INSERT INTO worktrees VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                        {direction.id, position++, tree.name, tree.mainline, tree.path, tree.common_dir, tree.git_dir,
                         tree.branch, tree.own_branch, tree.base_branch, tree.base_commit});
    }
    for (const Placement& place : direction.placements) {
      database_.execute("INSERT INTO placements VALUES (?, ?, ?, ?, ?)",
                        {direction.id, position++, place.root_id, place.mainline, place.path});
    }
  });
}

void Directions::forget(const std::string& id) { database_.execute("DELETE FROM directions WHERE id = ?", {id}); }

}  // namespace banyan
