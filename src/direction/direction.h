#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/time.h"
#include "os/files.h"

namespace banyan {

/// What `-d` calls the projects' own directories. No direction can have this name.
inline constexpr std::string_view mainline_name = "mainline";
inline constexpr int ports_per_direction = 10;

enum class DirectionState { isolating, ready, removing };

std::string_view name_of(DirectionState state);

/// One repository in a direction. Its paths are canonical, and are recorded since an agent can change a `.git` file.
struct Worktree {
  std::string name;         // of its first project, when the direction was opened
  fs::path mainline;        // the repository's own work tree
  fs::path path;            // the direction's
  fs::path common_dir;      // the repository's git directory
  fs::path git_dir;         // the worktree's own, in `common_dir/worktrees`
  std::string branch;       // without refs/heads/
  bool own_branch = true;   // false for the user's, which is never deleted
  std::string base_branch;  // the mainline's, when the direction was opened; empty if that was detached
  std::string base_commit;
};

/// Where a direction finds a root that it may write.
struct Placement {
  std::string root_id;
  fs::path mainline;  // the root, or for the folder of a bare repository one of the worktrees in it
  fs::path path;      // in a worktree, or `mainline` for a root without git, which all directions share

  bool is_shared() const { return path == mainline; }
};

struct Direction {
  std::string id;
  std::string workspace_id;
  std::string name;
  std::string goal;
  DirectionState state = DirectionState::isolating;
  std::string progress;  // while it is not ready
  fs::path directory;    // holds the worktrees, in the projects' relative layout
  int port = 0;          // the first of its block
  Timestamp created_at = 0;
  std::vector<Worktree> worktrees;
  std::vector<Placement> placements;  // any other root is read-only, at its mainline path

  /// Its name and id as one word, which no other direction ever has.
  std::string label() const;
  const Placement* placement_of(std::string_view root_id) const;
  /// Calls `work` with the number of each worktree, as `side_by_side` does, but in order if one depends on another.
  void for_each_worktree(const std::function<void(std::size_t)>& work) const;
};

}  // namespace banyan
