#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "os/files.h"

namespace banyan {

/// Where a git repository keeps its parts. All paths are canonical.
/// A `.git` file can be written by an agent, so `git_dir` and `common_dir` may lead anywhere.
struct Repository {
  fs::path work_tree;
  fs::path git_dir;
  fs::path common_dir;  // differs from `git_dir` in a linked worktree
};

/// The repository whose work tree is exactly this directory. Runs nothing.
std::optional<Repository> repository_at(const fs::path& directory);

/// The innermost repository that holds this directory.
std::optional<Repository> enclosing_repository(const fs::path& directory);

/// "git", "jj", "hg" or "svn" if this very directory is the top of such a checkout, else empty.
std::string version_control_at(const fs::path& directory);

/// A full SHA-1 or SHA-256 id, other than the zeros that stand for none.
bool is_object_id(std::string_view text);

}  // namespace banyan
