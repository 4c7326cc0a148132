#pragma once

#include "git/git.h"

namespace banyan {

struct Submodule {
  std::string name;
  std::string path;  // relative to the work tree
};

/// Those that both `.gitmodules` and the index have, in the work tree that `git` is at the top of.
std::vector<Submodule> submodules_of(const Git& git, const fs::path& work_tree);

/// The paths at which the index has a commit: the submodules, and repositories that were added without being declared.
/// `among` narrows the search to some paths.
std::vector<std::string> gitlinks_of(const Git& git, const std::vector<std::string>& among = {});

}  // namespace banyan
