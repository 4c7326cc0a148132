#pragma once

#include "direction/merge_host.h"
#include "direction/merge_journal.h"
#include "direction/trial_merge.h"

// The direction's side of a merge. The merged files are put in its worktree, since only there do a mediator and the
// verify commands find the installed dependencies. Its branch stays where it is until the mainlines have moved.
namespace banyan {

/// Fills in what `restore_direction` needs beside the snapshot.
void describe_worktree(const MergeHost& host, MergeStep& step);

/// The files are what gets committed, so what only the index had is given a ref.
void keep_staged_versions(const MergeHost& host, const MergeStep& step);

/// Makes the files and the index show `merged_tree`.
void stage_merge(const MergeHost& host, const MergeStep& step);

/// Makes a staged merge look to git like one of its own that has stopped at these conflicts.
void stage_conflicts(const MergeHost& host, const MergeStep& step, const std::vector<Conflict>& conflicts);

/// How the files differ from `merged_tree` now, leaving out notes, submodules and what was ignored.
std::vector<TreeChange> changes_since_staging(const MergeHost& host, const MergeStep& step);

/// Takes back what a mediator did to HEAD and the branch, and sets the index to `tree`.
void reset_git_state(const MergeHost& host, const MergeStep& step, const std::string& tree);

/// Puts back the files, the index and the branch. It can be repeated.
void restore_direction(const MergeHost& host, const MergeStep& step, bool after_mediator);
/// Moves the branch to `result`, or restores the direction if there is none. It can be repeated.
void advance_direction(const MergeHost& host, const MergeStep& step);

}  // namespace banyan
