#pragma once

#include <string>
#include <vector>

#include "os/files.h"

namespace banyan {

class MountTable;

/// A worktree, and the private git directory that a sandbox shows in place of its repository's.
struct GitView {
  fs::path work_tree;
  fs::path mainline;
  fs::path common_dir;
  fs::path git_dir;
  fs::path private_dir;
  std::string name;
  std::string branch;       // the full name of the one ref that is carried out of it
  std::string base_branch;  // and that of the mainline's
  bool writable = true;
};

/// What the sandbox of a session in a direction has beyond its roots. All of it comes from the store.
struct DirectionLayout {
  fs::path directory;  // empty on the mainline
  std::string id;
  int port = 0;
  std::vector<GitView> views;
};

/// Hides the mainlines, and shows the links that stand in for other roots.
void add_direction(MountTable& table, const DirectionLayout& layout, const fs::path& home);

}  // namespace banyan
