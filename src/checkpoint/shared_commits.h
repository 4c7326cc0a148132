#pragma once

#include "checkpoint/checkpoints.h"
#include "checkpoint/git_state.h"

// Whether a ref may go from `after`, where it is in `present`, back to `before`, where it was in `target`.
namespace banyan {

/// Whether that would pass a commit that the branch has on a remote, or a new one that any remote has. Also if git
/// cannot tell. Commits that only arrived, from another branch or from the remotes' refs in `fetched`, do not count:
/// they stay where they came from.
bool passes_pushed_commit(const CaptureSource& source, const ComparedRepository& repository, const RefChange& move,
                          const GitState& present, const GitState& target, const Refs& fetched);

/// Whether it would pass no commit that came since `target`.
bool only_moves_forward(const CaptureSource& source, const ComparedRepository& repository, const RefChange& move,
                        const GitState& present, const GitState& target);

}  // namespace banyan
