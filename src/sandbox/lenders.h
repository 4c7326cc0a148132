#pragma once

#include "sandbox/sandbox.h"

// A clone that was made with `--reference` or `--shared` has its objects in other repositories. A session could name
// any repository so, in one that it makes, and would then read it. So those count that the repositories of a root named
// when Banyan first met that root. The same holds for the targets of `linked_parts`.
namespace banyan {

/// The folders of objects that a repository borrows from, at any depth, as it spells them.
std::vector<fs::path> lenders_of(const fs::path& common_dir);

/// Those that count for a root, of which a submodule may use another part.
class KnownLenders {
 public:
  KnownLenders(const Directories& directories, const std::vector<fs::path>& roots);

  bool has(const fs::path& lender) const;

 private:
  std::vector<fs::path> records_;
};

}  // namespace banyan
