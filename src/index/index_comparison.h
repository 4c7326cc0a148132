#pragma once

#include "git/repository.h"
#include "index/node.h"

namespace banyan {

/// A directory of a file table laid beside git's index. Paths are relative to the directory.
struct IndexComparison {
  /// Where git may find that a file differs from the index or is untracked. Nothing if that is not known.
  std::optional<std::vector<std::string>> suspects;
  /// Git tracks some files that its rules ignore, and the table does not look at those.
  std::vector<std::string> tracked_but_ignored;
};

/// `path` is that of the directory, which lies in the repository. Throws if the index cannot be read.
IndexComparison compare_with_index(const Node& directory, const fs::path& path, const Repository& repository);

}  // namespace banyan
