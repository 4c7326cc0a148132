#pragma once

#include "direction/merge/merge_host.h"
#include "direction/merge/merge_journal.h"
#include "direction/merge/trial_merge.h"

// The direction's side of a merge. The merged files are put in its worktree, since only there do a mediator and the
// verify commands find the installed dependencies. Its branch stays where it is until the mainlines have moved.
namespace banyan {

/// The files are what gets committed, so what only the index had is given a ref.
void keep_staged_versions(const MergeHost& host, const MergeStep& step);

/// Makes the files and the index show `merged_tree`.
void stage_merge(const MergeHost& host, const MergeStep& step);

/// Makes a staged merge look to git like one of its own that has stopped at these conflicts.
void stage_conflicts(const MergeHost& host, const MergeStep& step, const std::vector<Conflict>& conflicts);

/// How the files differ from `merged_tree` now, leaving out notes, submodules and what was ignored.
std::vector<TreeChange> changes_since_staging(const MergeHost& host, const MergeStep& step);

/// After a mediator or the verify commands: makes HEAD and the index what `stage_merge` would leave. Throws if the user
/// has moved the branch meanwhile.
void restage_git_state(const MergeHost& host, const MergeStep& step);

Error branch_moved_meanwhile(const MergeStep& step);

/// Moves the branch to `result`. It can be repeated.
void advance_direction(const MergeHost& host, const MergeStep& step);

}  // namespace banyan
