#pragma once

#include "direction/merge/merge_host.h"
#include "direction/merge/merge_journal.h"

// Puts a direction back as it was before a merge. Files come from a checkpoint and the index from a copy, since git's
// view of them lacks modes, line ends, marks and whatever a filter strips.
namespace banyan {

/// Whose the direction's changes are.
enum class Changes {
  the_merges,  // it has been in charge of the direction all along
  mixed,       // the user may have worked there since
};

/// Before the merge touches the direction: fills in what `restore_direction` needs, and records the entry.
void save_direction(const MergeHost& host, MergeEntry& entry);

/// Whether HEAD or the branch was moved, and not by a mediator or a verify command.
bool user_has_moved(const MergeHost& host, const MergeStep& step, Changes changes);

/// Takes back what a mediator, a hook or a verify command did to HEAD and the branch, and ends any operation of git's.
void restore_head(const MergeHost& host, const MergeStep& step);

/// Makes the files what they were before hooks or the verify commands ran. It says which had changed, bar those whose
/// change is `committed` and so comes back.
void discard_writes(const MergeHost& host, MergeEntry& entry, const Checkpoint& earlier,
                    const std::vector<fs::path>& committed = {});

/// Puts back the files, the index and the branch of these steps' worktrees. It can be repeated. Returns false if it
/// has left something of the user's, and said so. What differs from `staged`, if that is given, is named as it goes.
bool restore_direction(const MergeHost& host, const MergeEntry& entry, std::vector<MergeStep> steps, Changes changes,
                       const std::optional<Checkpoint>& staged = {});

}  // namespace banyan
