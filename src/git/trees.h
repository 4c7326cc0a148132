#pragma once

#include <map>
#include <string>
#include <vector>

#include "git/index_file.h"
#include "git/objects/stored_trees.h"

// Git's plumbing for trees and commits.
namespace banyan {

/// Git's output without its line end.
std::string git_line(const Git& git, const std::vector<std::string>& arguments, const std::string& input = {});

/// Each path followed by a NUL.
std::string nul_separated(const std::vector<std::string>& paths);

/// For a message: the first few, and how many more there are.
std::string some_paths(const std::vector<std::string>& paths);

/// Without renames, in git's order.
std::vector<TreeChange> tree_changes(const Git& git, const std::string& from, const std::string& to);
std::vector<std::string> paths_of(const std::vector<TreeChange>& changes);
/// What each leaves at its path.
GitEntries entries_after(const std::vector<TreeChange>& changes);

GitEntry tree_entry(const Git& git, const std::string& tree, const std::string& path);
std::string tree_of(const Git& git, const std::string& commit);
std::optional<std::string> content_of(const Git& git, const GitEntry& entry);
bool is_ancestor(const Git& git, const std::string& ancestor, const std::string& descendant);

/// The variables that make Banyan the author and the committer.
Environment banyan_identity();

/// Never signed. No ref moves.
std::string make_commit(const Git& git, const std::string& tree, const std::vector<std::string>& parents,
                        std::string_view message);
/// A commit that no branch will have, and so does not need the user's name.
std::string temporary_commit(const Git& git, const std::string& tree, const std::vector<std::string>& parents);

/// Sets entries in git's index; one that does not exist is taken out.
void set_index_entries(const Git& git, const GitEntries& entries);
/// The same in memory.
IndexEntries with_staged(IndexEntries index, const GitEntries& entries);
GitEntry git_entry_of(const IndexEntry& entry, std::size_t id_size);

/// Git's own checkout of these paths alone, which refuses to overwrite an edit. The index need hold only their part.
void check_out_changes(const Git& git, const std::vector<TreeChange>& changes);
/// Beyond this many, trees of their own cost more than the whole index.
inline constexpr std::size_t most_paths_in_part = 1000;

/// The same git without hooks, on an index that it keeps in one whole file.
Git git_on_plain_index(const Git& git, const fs::path& file);

/// The entries that `git add` would give these files of the work tree on top of `tree`. Their contents are stored.
GitEntries entries_of_files(const Git& git, const fs::path& git_dir, const std::string& tree,
                            const std::vector<std::string>& paths);

/// With its time, since git trusts what an index says of a file only if the file is older than the index.
void copy_index(const Fd& index, const Fd& copy);

/// An index of its own, which starts as a tree, as some entries or as a copy of the real one. It lies in `git_dir`,
/// which outlasts each sandboxed call.
class ScratchIndex {
 public:
  ScratchIndex(const Git& git, const fs::path& git_dir, const std::string& tree);
  ScratchIndex(const Git& git, const fs::path& git_dir, const GitEntries& entries);
  ScratchIndex(const Git& git, const fs::path& git_dir);
  ScratchIndex(const ScratchIndex&) = delete;
  ScratchIndex& operator=(const ScratchIndex&) = delete;
  ~ScratchIndex();

  const fs::path& file() const { return file_; }
  const Git& git() const { return git_; }
  /// A partial clone would otherwise fetch every file that it lacks.
  std::string write_tree() const { return git_line(git_, {"write-tree", "--missing-ok"}); }

 private:
  fs::path file_;
  Git git_;
};

}  // namespace banyan
