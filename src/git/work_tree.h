#pragma once

#include "git/repository.h"

namespace banyan {

/// The work tree that a git directory names as its own; empty if it names none.
fs::path work_tree_of(const fs::path& git_dir);

/// Whether its `.git` leads to a bare repository, so that the folder is no work tree, and at most holds some.
bool is_bare(const Repository& repository);

/// An agent can write a `.git` file or a `commondir`, so what they name counts only if it names them in turn.
bool points_back(const Repository& repository);

}  // namespace banyan
