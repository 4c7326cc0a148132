#pragma once

#include <functional>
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
  fs::path private_dir;  // empty if the repository can have none, which leaves git read-only
  std::string branch;    // the full name of the one ref that is carried out of it
  bool writable = true;
};

/// What the sandbox of a session in a direction has beyond its roots. All of it comes from the store.
struct DirectionLayout {
  fs::path directory;  // empty on the mainline
  int port = 0;
  std::vector<GitView> views;
  std::function<void()> exchange_refs;  // brings the private git directories and the repositories up to date
};

/// Hides the mainlines, shows the links that stand in for other roots, and mounts the private git directories.
/// Without `private_git`, the repositories' own are shown.
void add_direction(MountTable& table, const DirectionLayout& layout, const fs::path& home, bool private_git);

}  // namespace banyan
