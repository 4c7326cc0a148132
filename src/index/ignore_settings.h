#pragma once

#include <optional>
#include <vector>

#include "git/config.h"
#include "git/repository.h"
#include "os/caller.h"

namespace banyan {

/// What git's config files say about ignoring. Read here rather than asked of git: a search must work without git or
/// a sandbox, and a process for each nested repository would cost more than the search.
struct IgnoreSettings {
  fs::path excludes_file;    // core.excludesFile; may be relative to the work tree
  fs::path attributes_file;  // core.attributesFile, likewise
  bool ignore_case = false;
  std::vector<fs::path> files;          // all that were looked for
  fs::path hooks_path;                  // core.hooksPath, which is often ignored; empty if it is not set
  std::vector<GitConfigEntry> entries;  // all of them, the overriding ones last

  /// From the system's, the user's and the repository's files, and those that they include.
  static IgnoreSettings read(const Caller& caller, const std::optional<Repository>& repository);
};

}  // namespace banyan
