#pragma once

#include "checkpoint/git_difference.h"
#include "checkpoint/restore/git_edits.h"

namespace banyan {

/// A transition in one repository. `found` is what happened from `to` until `from`, and is to be taken back.
struct GitStretch {
  GitState from;
  GitState to;
  GitDifference found;
};

/// What a plan has decided for one repository.
struct GitOutcome {
  const ComparedRepository& repository;
  const GitState& present;
  const GitState& wanted;
  const std::optional<IndexEntries>& index;  // nothing if it stays
  const std::vector<GitStretch>& stretches;  // the latest first
  bool reverting;
};

/// Adds the edits that bring it about, with the logs, files and objects that it needs, and describes them.
void write_git_outcome(const GitOutcome& outcome, GitEdits& edits, GitChange& change);

}  // namespace banyan
