#pragma once

#include "direction/merge/merge_host.h"
#include "direction/merge/merge_journal.h"
#include "direction/merge/trial_merge.h"

namespace banyan {

/// What a merge or a sync would do in one repository.
struct RepositoryMerge {
  MergeStep step;
  WorkSnapshot work;
  TrialMerge trial;
  Customs customs;  // in the direction, as last looked at
  Customs mainline_customs;
  bool needed = false;             // the receiving side lacks something
  std::vector<std::string> files;  // that change on the receiving side
  std::vector<Error> obstacles;
  std::vector<std::string> mediator_changes;  // outside the conflicted files
  std::string work_message;                   // as the hooks left it; empty if none has seen it
  bool concluded_by_commit = false;           // git would have ended this merge with `git commit`
};

struct MergePlan {
  MergeKind kind = MergeKind::merge;
  std::vector<RepositoryMerge> repositories;

  bool needed() const;
  bool has_conflicts() const;
  /// All the obstacles as one; nothing if there is none.
  std::optional<Error> refusal() const;
};

/// Changes no ref, index or file. Throws if a worktree is in no state to be looked at.
MergePlan plan_merge(const MergeHost& host, MergeKind kind);

/// Plans a repository again, since a hook has made this tree of its uncommitted work.
void replace_work(const MergeHost& host, MergeKind kind, RepositoryMerge& merge, const std::string& tree);

}  // namespace banyan
