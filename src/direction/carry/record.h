#pragma once

#include <map>

#include "direction/direction.h"

namespace banyan {

/// Records files and links that were just copied into a worktree, by their absolute paths: among its `carried_files`,
/// and with what they hold.
void record_carried_contents(const Worktree& tree, const std::vector<fs::path>& files);

/// Tells a carried file that nobody has changed from work, whatever has become of the mainline's since.
class CarriedContents {
 public:
  explicit CarriedContents(const Worktree& tree);

  /// For a path relative to the worktree. The managed note does not count as a change.
  bool is_as_carried(const std::string& path) const;

 private:
  fs::path top_;
  std::map<std::string, std::string, std::less<>> digests_;
};

}  // namespace banyan
