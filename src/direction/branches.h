#pragma once

#include <string>

#include "direction/direction.h"
#include "git/git.h"

// Branches go by their names without refs/heads/.
namespace banyan {

/// The full name of the worktree's branch.
std::string branch_ref(const Worktree& tree);

/// The commit that a full ref names; empty if there is none.
std::string commit_at(const Git& git, const std::string& ref);
/// Empty if there is no such branch.
std::string branch_tip(const Git& git, const std::string& branch);

/// As `commit_at`, for a branch. `git` is the repository's own, and is asked only if the files do not tell.
std::string commit_in_repository(const Git& git, const Worktree& tree, const std::string& ref);

/// Empty if HEAD is detached.
std::string current_branch(const Git& git);
/// The work tree that has the branch checked out; empty if none has.
std::string holder_of_branch(const Git& git, const std::string& branch);

}  // namespace banyan
