#pragma once

#include <functional>
#include <vector>

#include "os/files.h"

namespace banyan {

struct NestedRepositories {
  std::vector<fs::path> work_trees;
  std::vector<fs::path> bare;
  bool is_complete = true;
};

/// Shallow, since it runs before every command. It enters the folders that `enters` accepts.
NestedRepositories find_nested_repositories(const fs::path& top, const std::function<bool(const fs::path&)>& enters);

}  // namespace banyan
