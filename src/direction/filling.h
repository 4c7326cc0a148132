#pragma once

#include <stop_token>

#include "direction/carry/dependencies.h"
#include "direction/direction.h"
#include "sandbox/sandbox.h"

namespace banyan {

class FileTables;

struct FillingOrder {
  FileTables& tables;
  std::size_t cores = 1;
  bool with_dependencies = true;
  bool is_spare = false;  // so most of it is there
  std::stop_token stop;
};

struct Filled {
  std::vector<std::string> gaps;  // a sentence for each thing that is lacking, dependencies aside
  std::vector<Dependencies> dependencies;
  bool was_spare = false;
};

/// Checks out its files, its submodules from the mainline's copies and its LFS files from the local objects, and
/// carries over what git ignores and the work needs.
Filled fill_worktree(const Direction& direction, const Worktree& tree, const SandboxPolicy& policy,
                     const FillingOrder& order);

}  // namespace banyan
