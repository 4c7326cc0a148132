#pragma once

#include <string>
#include <vector>

#include "index/ignore.h"
#include "os/files.h"

namespace banyan {

/// The ignored files that belong to the work all the same: `.env*`, and what a `.worktreeinclude` names in the syntax
/// of a `.gitignore`. Checkpoints hold them, and a new worktree needs them. Paths are absolute and canonical.
class IncludedFiles {
 public:
  /// Adds the patterns of the `.worktreeinclude` in this directory, if there is one.
  void read(const fs::path& directory);

  /// For a file or a link.
  bool includes(std::string_view path) const;

  /// Whether to look inside an ignored directory: only if a pattern names it or spells a way into it. So `*.local`
  /// does not have all of `node_modules` read.
  bool leads_into(std::string_view directory) const;

  /// Equal for the same patterns in the same places.
  std::string fingerprint() const;

 private:
  struct List {
    std::string prefix;
    IgnoreRules rules;
    std::vector<std::vector<std::string>> ways;  // the components of the patterns that have several

    bool names(std::string_view path, bool is_directory) const;
  };

  std::vector<List> lists_;
};

}  // namespace banyan
