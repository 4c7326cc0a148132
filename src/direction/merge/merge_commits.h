#pragma once

#include "direction/merge/merge_plan.h"

namespace banyan {

struct CommitChoice {
  bool squash = false;
  std::string message;     // empty for Banyan's own
  bool no_verify = false;  // no hook can refuse
};

/// A commit that hooks may still refuse or change.
struct DraftCommit {
  std::string tree;
  std::vector<std::string> parents;
  std::string message;
  bool is_clean_merge = false;  // git would make it in `git merge`, and any other in `git commit`
};

/// The commit of a direction's uncommitted work.
DraftCommit draft_of_work(const MergeHost& host, const CommitChoice& choice, const RepositoryMerge& merge);

struct CommitOrder {
  MergeKind kind = MergeKind::merge;
  CommitChoice choice;
  /// Is handed the merge or squash commit, and leaves the direction and the step with the tree that it returns.
  std::function<DraftCommit(DraftCommit)> pass_hooks;
  std::stop_token stop;
};

/// Makes the commits that the branches will move to, signed if the user's are, and sets `result` and `mainline_to`.
/// No branch moves.
void make_merge_commits(const MergeHost& host, const CommitOrder& order, RepositoryMerge& merge);

}  // namespace banyan
