#pragma once

#include <vector>

#include "workspace/workspace.h"

namespace banyan {

struct TreeLine {
  std::size_t depth;
  const SavedRoot* root;
  std::string_view role;  // "project", "dependency" or "tooling"
};

/// Each project, then each context root without a parent, followed by all beneath it.
std::vector<TreeLine> root_tree(const Workspace& workspace);

}  // namespace banyan
