#pragma once

#include <array>
#include <string>
#include <vector>

#include "direction/direction.h"
#include "git/changes.h"
#include "git/trees.h"

// What a merge would do, worked out in the object store alone: no ref, index or file changes.
// Filters and merge drivers run here, so `git` must be the direction's own, at `worktree.path`.
namespace banyan {

/// A worktree as it is now. The managed note is no part of it, nor are the untracked files that Banyan carried in.
struct WorkSnapshot {
  std::string head;
  std::string tree;
  std::string commit;                 // a temporary child of `head`, or `head` if nothing is uncommitted
  std::vector<std::string> files;     // that differ from `head`
  std::vector<std::string> left_out;  // work that no commit can hold: nested repositories, edits inside submodules
};

WorkSnapshot snapshot_work(const Git& git, const Worktree& worktree);
/// For whoever has its present status.
WorkSnapshot snapshot_work(const Git& git, const Worktree& worktree, const RepositoryStatus& status);

struct Conflict {
  std::string path;
  std::array<GitEntry, 3> stages;  // the common ancestor's, ours and theirs
};

struct TrialMerge {
  std::string tree;  // with markers in the conflicted files
  bool clean = true;
  std::vector<Conflict> conflicts;
  std::string messages;  // git's, on each conflict

  std::vector<std::string> conflicted_paths() const;
};

/// The side that receives a merge, which git and a driver such as `merge=ours` call ours.
enum class Receiver { work, target };

/// Notes that differ are no conflict: the result has that of `target`.
TrialMerge try_merge(const Git& git, const Worktree& worktree, const std::string& work, const std::string& target,
                     Receiver receiver = Receiver::work);

/// Whether `target` has all the work of `commit`, by a merge or by a squash, even if it changed the same lines later.
bool is_merged_into(const Git& git, const Worktree& worktree, const std::string& commit, const std::string& target);

}  // namespace banyan
