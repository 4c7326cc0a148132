#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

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

/// Whether git may work in all of them at once: none lies in another, and no two share their refs.
bool are_apart(const std::vector<Repository>& repositories);

/// The folders that lead to a path in a tree, or to a ref, outermost first: "a" and "a/b" for "a/b/c".
std::vector<std::string> folders_above(std::string_view path);

/// "git", "jj", "hg" or "svn" if this very directory is the top of such a checkout, else empty.
std::string version_control_at(const fs::path& directory);

/// A full SHA-1 or SHA-256 id, other than the zeros that stand for none.
bool is_object_id(std::string_view text);

}  // namespace banyan
