#pragma once

#include "repository/commit.h"

// One commit in each of several repositories, or in none. Git itself commits, since
// only that runs hooks exactly as the user's terminal does. After a failure or a crash those that were made go back.
namespace banyan {

class Sessions;

struct PlannedCommit {
  ScopedRepository repository;
  std::vector<std::string> paths;  // relative to its directory; none for what is staged
};

struct CommitSelection {
  std::vector<fs::path> paths;  // canonical; none for all
  bool staged_only = false;
};

/// The writable repositories that have something to commit, nested ones first. The managed note and the files that a
/// direction carries are no work. Throws if one is in the middle of a git operation.
std::vector<PlannedCommit> plan_commits(const SessionScope& session, const CommitSelection& selection,
                                        const std::stop_token& stop);

/// One for each of the plan.
std::vector<Committed> commit_in_all(Sessions& sessions, const SessionScope& session,
                                     const std::vector<PlannedCommit>& plan, const std::string& message, bool no_verify,
                                     const std::function<void(const std::string&)>& progress);

/// Takes back the sets that a dead daemon left half made, and returns a sentence on each. It costs one query if there
/// is none.
std::vector<std::string> recover_commit_sets(Sessions& sessions, const Caller& caller);

}  // namespace banyan
