#pragma once

#include "direction/merge/merge_host.h"

// Moves the mainline's uncommitted work into a new direction. It is copied first, so a crash leaves it on both sides.
namespace banyan {

struct TakenChanges {
  Worktree mainline;  // the mainline itself, in the form of a worktree
  std::string head_tree;
  std::string work_tree;
  std::size_t file_count = 0;
};

/// Throws if the work conflicts with where the direction starts. The mainline does not change.
std::vector<TakenChanges> copy_mainline_changes(const MergeHost& host);
/// Takes them off the mainline. Throws, and leaves that repository, if one of the files has been edited since.
void clear_mainline_changes(const MergeHost& host, const TakenChanges& taken);

}  // namespace banyan
