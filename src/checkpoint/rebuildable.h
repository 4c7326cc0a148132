#pragma once

#include <string>
#include <vector>

#include "index/ignore.h"
#include "os/files.h"

namespace banyan {

class Boundary;

/// Whether a folder shows that a tool makes it again: by a marker inside it, or by a known name beside its manifest.
/// A name alone proves nothing, since `build` or `target` may hold a week's results. Ask only of ignored folders.
bool looks_rebuildable(const fs::path& folder);

/// What the table of an ignored folder spares itself. Whether it is held is decided with the settings, which the table
/// does not know.
bool is_unlisted_in_ignored(const Boundary& boundary, const fs::path& directory);

/// `looks_rebuildable`, as the setting `checkpoints.rebuildable` amends it beneath one root.
class RebuildableFolders {
 public:
  /// The patterns are lines of a `.gitignore` in the root: they add folders, or with `!` take them away.
  RebuildableFolders(const fs::path& root, const std::vector<std::string>& patterns);

  bool includes(const fs::path& folder) const;

 private:
  IgnoreRules added_;
  IgnoreRules not_removed_;
};

}  // namespace banyan
