#pragma once

#include "direction/direction.h"
#include "git/git.h"

namespace banyan {

/// The overlooked files of a worktree that the mainline does not have as they are. Paths are relative to the worktree.
struct Leftovers {
  std::vector<std::string> kept;   // files and links, of which removal keeps a copy
  std::vector<std::string> bulky;  // entries too large for that, as `node_modules/` is
};

/// What no commit of this work tree would hold: its outermost ignored entries, and its unwatched and filtered files.
std::vector<std::string> overlooked_entries(const Git& git, const fs::path& work_tree, const std::stop_token& stop);

/// `entries` are the overlooked ones of the worktree and its submodules.
Leftovers find_leftovers(const std::vector<std::string>& entries, const Direction& direction, const Worktree& tree);

}  // namespace banyan
