#pragma once

#include "direction/merge/merge_host.h"
#include "git/index_image.h"
#include "git/trees.h"

namespace banyan {

/// What becomes of a file that is neither the old version nor the new, and so may be somebody's edit.
enum class ForeignFiles { copy_and_replace, leave };

/// Takes the files and the index of one work tree from one tree to another. A managed note stays in its file.
class Checkout {
 public:
  Checkout(const MergeHost& host, const MergeSide& side, Git git, fs::path directory, fs::path git_dir)
      : host_(host),
        side_(side),
        // An LFS file that the mainline has only a pointer for must not hold up the direction.
        git_(&side == &host.inside ? git.with({{"GIT_LFS_SKIP_DOWNLOAD_ERRORS", "1"}}) : std::move(git)),
        directory_(std::move(directory)),
        git_dir_(std::move(git_dir)) {}

  /// With the branch, and at least the entries that lie on the way.
  RepositoryStatus status_around(const std::vector<TreeChange>& changes) const;

  /// The uncommitted edits that lie on the way. `changes` start from HEAD.
  std::vector<std::string> overlapping_edits(const std::vector<TreeChange>& changes,
                                             const RepositoryStatus& status) const;

  /// Those of them that `git status` has been told not to show.
  std::vector<std::string> unwatched_edits(std::vector<TreeChange> changes) const;

  /// The untracked and ignored files that new ones would replace.
  std::vector<std::string> files_in_the_way(const std::vector<TreeChange>& changes) const;

  /// Git checks nothing out while a path has conflicts.
  std::vector<std::string> conflicted_paths() const { return index().conflicted_paths(); }

  /// Git's own checkout, which refuses to overwrite an edit. A failure or a crash can leave it half done.
  /// `changes` lead from the one tree to the other.
  void advance(const std::string& from, const std::string& to, const std::vector<TreeChange>& changes) const;

  /// Gives each path its `after`, from whatever state it is in. It can be repeated. Returns the paths that it left.
  std::vector<std::string> force(const std::vector<TreeChange>& changes, ForeignFiles foreign) const;

 private:
  /// `begun` is the start of either version, as git leaves a file that it could not finish.
  enum class Found { nothing, before, after, begun, foreign };

  /// As it was when this was first asked.
  const IndexImage& index() const;
  bool is_plainly_untouched(const std::vector<TreeChange>& changes) const;
  fs::file_type type_at(const std::string& path) const;
  std::string file_above(const std::string& path) const;
  bool keeps_note(const TreeChange& change) const;
  bool differs_only_in_note(const std::string& content, const GitEntry& entry, const std::string& path) const;
  bool only_note_is_edited(const TreeChange& change) const;
  void refresh_index(const std::vector<TreeChange>& changes) const;
  bool may_be_filtered(const std::vector<TreeChange>& changes) const;
  std::string read_tree_start(const std::string& from, const std::vector<TreeChange>& noted) const;
  std::vector<Found> examine(const std::vector<TreeChange>& changes) const;
  Found examine_closely(const TreeChange& change) const;
  std::string checked_out_content(const GitEntry& entry, const std::string& path) const;
  void rewrite_around_note(const TreeChange& change) const;
  void keep_copy(const std::string& path) const;
  void remove_file(const std::string& path) const;
  void follow_submodules(const std::vector<TreeChange>& changes) const;

  const MergeHost& host_;
  const MergeSide& side_;
  Git git_;
  fs::path directory_;
  fs::path git_dir_;
  mutable std::optional<IndexImage> index_;
};

}  // namespace banyan
