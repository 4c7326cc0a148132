#include "direction/refs/stray_commits.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "base/text.h"
#include "direction/branches.h"
#include "direction/refs/private_git.h"
#include "direction/refs/ref_files.h"
#include "git/repository.h"
#include "git/trees.h"

namespace banyan {
namespace {

/// Every word that could name an object, in a file or in all beneath a folder.
void add_object_ids(const Fd& top, const std::string& path, std::set<std::string>& ids) {
  if (const Fd folder = try_open_beneath(top, path, OpenAs::directory)) {
    for (const DirectoryEntry& entry : list_entries(folder)) add_object_ids(top, path + '/' + entry.name, ids);
    return;
  }
  const std::string text = read_beneath(top, path);
  for (const std::string_view line : split(text, '\n')) {
    for (const std::string_view word : split(line, ' ')) {
      if (is_object_id(word)) ids.emplace(word);
    }
  }
}

void add_git_dirs(const fs::path& folder, std::vector<fs::path>& found) {
  for (const fs::path& inner : entries_of_type(folder, fs::file_type::directory)) {
    const bool is_git_dir = entry_exists(inner / "HEAD") && entry_exists(inner / "objects");
    if (is_git_dir) found.push_back(inner);
    add_git_dirs(is_git_dir ? inner / "modules" : inner, found);
  }
}

}  // namespace

std::string autostash_of(const Worktree& tree) {
  const Fd git_dir = try_open_canonical(tree.git_dir);
  for (const char* name : {"rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH"}) {
    if (std::string id(trim(read_beneath(git_dir, name))); is_object_id(id)) return id;
  }
  return {};
}

std::string gather_stray_commits(const Git& git, const Direction& direction, const Worktree& tree,
                                 const Directories& directories, const std::vector<std::string>& kept) {
  std::set<std::string> ids;
  const Fd own = try_open_canonical(tree.git_dir);
  for (const char* name :
       {"HEAD", "ORIG_HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD", "logs", "refs", "rebase-merge", "rebase-apply"}) {
    add_object_ids(own, name, ids);
  }
  const Fd view = try_open_canonical(view_directory(direction, tree, directories) / "git");
  const Fd common = try_open_canonical(tree.common_dir);
  // The view also shows the repository's own logs, which stay.
  std::set<std::string> inside;
  std::set<std::string> outside;
  for (const char* name : {"logs/refs/heads", "logs/refs/notes"}) {
    add_object_ids(view, name, inside);
    add_object_ids(common, name, outside);
  }
  std::ranges::set_difference(inside, outside, std::inserter(ids, ids.end()));
  if (tree.own_branch) add_object_ids(common, "logs/" + branch_ref(tree), ids);

  ids.erase(tree.base_commit);
  for (const std::string& id : kept) ids.erase(id);
  if (ids.empty()) return {};

  std::string revisions;
  for (const std::string& id : ids) revisions += id + '\n';
  for (const std::string& id : kept) revisions += '^' + id + '\n';
  std::vector<std::string> arguments{"rev-list", "--parents", "--ignore-missing",
                                     "--stdin",  "--not",     "--exclude=refs/banyan/held/*"};
  if (tree.own_branch) arguments.push_back("--exclude=" + branch_ref(tree));
  arguments.emplace_back("--glob=refs/*");
  const std::string listing = git.run(arguments, {.input = revisions});

  std::vector<std::string> tips;
  std::set<std::string, std::less<>> parents;
  for (const std::string_view line : split(listing, '\n')) {
    const auto commits = split(line, ' ');
    tips.emplace_back(commits.at(0));
    for (std::size_t at = 1; at < commits.size(); ++at) parents.emplace(commits[at]);
  }
  std::erase_if(tips, [&](const std::string& commit) { return parents.contains(commit); });
  if (tips.empty()) return {};
  return make_commit(git.with(banyan_identity()), tree_of(git, tips.front()), tips,
                     "Commits that no ref had in the direction " + direction.name);
}

std::vector<fs::path> submodule_git_dirs(const Worktree& tree) {
  std::vector<fs::path> found;
  if (entry_type(tree.git_dir / "modules") == fs::file_type::directory) add_git_dirs(tree.git_dir / "modules", found);
  return found;
}

}  // namespace banyan
