#pragma once

#include "index/file_table.h"
#include "index/tracked_files.h"

namespace banyan {

/// Adds to a root's tree the files that git tracks although its rules ignore them.
///
/// They have a table of their own, which watches just their folders. The root's table never learns of the index, so a
/// checkpoint pays nothing for this, and `git add` costs it no update.
class TrackedOverlay {
 public:
  TrackedOverlay(fs::path directory, ChangeFeed& feed) : directory_(std::move(directory)), feed_(feed) {}

  /// `tree` is the root's, as it is now.
  FileTree laid_over(FileTree tree, const Boundary& boundary);

 private:
  bool changes_what_is_wanted(const FileTree& tree);
  void find_wanted(const Node& directory, const std::string& path, const std::optional<Repository>& repository,
                   std::vector<std::string>& wanted);

  const fs::path directory_;
  ChangeFeed& feed_;
  std::mutex mutex_;
  TrackedFiles tracked_;
  fs::path work_tree_;  // around the root, or empty
  std::vector<Problem> problems_;
  std::shared_ptr<const PathSet> wanted_;
  std::unique_ptr<FileTable> table_;  // of those, unless there are none
  NodePtr by_rules_;                  // the two trees that `joined_` was made of
  NodePtr only_tracked_;
  NodePtr joined_;
  std::shared_ptr<const LazyFlatTree> flat_;
};

}  // namespace banyan
