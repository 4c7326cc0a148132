#pragma once

#include "git/git.h"

// People link parts of a git directory to elsewhere, such as a hook to their dotfiles. A sandbox may lack that place.
namespace banyan {

struct LinkedPart {
  std::string name;  // in the git directory
  fs::path target;   // absolute, and otherwise as the link spells it

  /// Whether git writes there as it commits.
  bool holds_history() const;
};

/// Those whose target exists, among the hooks, the files of rules, the settings, the refs and the objects.
std::vector<LinkedPart> linked_parts(const fs::path& common_dir);

/// Throws if this git lacks the repository's own list of ignored files, and so would add them.
void require_excludes_in_sight(const Git& git, const fs::path& common_dir);

}  // namespace banyan
