#pragma once

#include "direction/carry/copier.h"

namespace banyan {

struct LocalFiles {
  std::vector<fs::path> carried;  // files and links in the copy
  std::vector<std::string> gaps;  // each starts with a path relative to the work tree
};

/// Brings a checked-out copy the ignored files that people and agents work with: hooks, rules, skills, local settings,
/// and what those link to or import. `ignored` are the mainline's outermost entries, `included` the files that are
/// wanted whatever they are, and `hooks` is the value of core.hooksPath.
LocalFiles carry_local_files(Copier& copier, const std::vector<std::string>& ignored,
                             const std::vector<std::string>& included, const fs::path& hooks);

}  // namespace banyan
