#pragma once

#include "direction/merge/merge_plan.h"

namespace banyan {

struct CommitChoice {
  bool squash = false;
  std::string message;  // empty for Banyan's own
};

/// Makes the commits that the branches will move to, and sets `result` and `mainline_to`. No ref moves.
void make_merge_commits(const MergeHost& host, MergeKind kind, const CommitChoice& choice, RepositoryMerge& merge);

}  // namespace banyan
