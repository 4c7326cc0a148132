#pragma once

#include "direction/direction.h"
#include "git/git.h"

namespace banyan {

/// The ignored files of a worktree that the mainline does not have as they are. Paths are relative to the worktree.
struct Leftovers {
  std::vector<std::string> kept;   // files and links, of which removal keeps a copy
  std::vector<std::string> bulky;  // entries too large for that, as `node_modules/` is
};

/// `git` is the direction's own.
Leftovers find_leftovers(const Git& git, const Direction& direction, const Worktree& tree, const std::stop_token& stop);

}  // namespace banyan
