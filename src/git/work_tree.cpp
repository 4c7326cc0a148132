#include "git/work_tree.h"

#include "base/text.h"
#include "git/config.h"

namespace banyan {
namespace {

/// Where a path that is stored in a git directory leads; empty if nowhere.
fs::path stored_path(const fs::path& git_dir, std::string_view text) {
  std::error_code error;
  return text.empty() ? fs::path() : fs::canonical(git_dir / text, error);
}

}  // namespace

fs::path work_tree_of(const fs::path& git_dir) {
  const std::string link = read_git_file(git_dir / "gitdir");
  if (!link.empty()) return stored_path(git_dir, fs::path(trim(link)).parent_path().native());
  for (const char* file : {"config.worktree", "config"}) {
    for (const auto& [key, value, subsection] : parse_git_config(read_git_file(git_dir / file))) {
      if (key == "core.worktree") return stored_path(git_dir, value);
    }
  }
  return {};
}

bool is_bare(const Repository& repository) {
  if (repository.git_dir != repository.common_dir) return false;
  bool bare = false;
  for (const char* file : {"config", "config.worktree"}) {
    for (const auto& [key, value, subsection] : parse_git_config(read_git_file(repository.git_dir / file))) {
      if (key == "core.bare") bare = value == "true";
    }
  }
  return bare;
}

bool points_back(const Repository& repository) {
  if (repository.common_dir != repository.git_dir &&
      (repository.git_dir.parent_path() != repository.common_dir / "worktrees" ||
       !entry_exists(repository.common_dir / "HEAD") || !entry_exists(repository.common_dir / "objects"))) {
    return false;
  }
  return repository.git_dir == repository.work_tree / ".git" ||
         work_tree_of(repository.git_dir) == repository.work_tree;
}

}  // namespace banyan
