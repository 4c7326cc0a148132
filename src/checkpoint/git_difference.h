#pragma once

#include "checkpoint/checkpoints.h"
#include "checkpoint/git_state.h"

namespace banyan {

/// What someone at work in a repository did to it between two moments. That leaves out what git does by itself, what
/// is true of a remote, and the branches and stashes of work trees that the checkpoints do not hold.
struct GitDifference {
  GitDifference(const ComparedRepository& repository, const GitState& before, const GitState& after);

  bool replaced = false;  // nothing is left of it, so nothing that is missing can be another work tree's doing
  std::vector<RefChange> refs;
  std::vector<StashEntry> stashes_added;
  std::vector<StashEntry> stashes_dropped;
  bool others_moved_head = false;  // so the index is not the turn's either
  bool operation_changed = false;
  bool index_rewritten = false;          // perhaps only refreshed
  std::vector<fs::path> settings;        // changed files of config, hooks/ and info/
  std::vector<fs::path> lost_files;      // that only `before` has, and that mean nothing to Banyan
  std::vector<fs::path> shortened_logs;  // of refs that are still there
  bool lost_objects = false;
};

std::vector<RefChange> all_ref_changes(const Refs& before, const Refs& after);
std::vector<StashEntry> stashes_only_in(const GitState& holder, const GitState& other);

void describe_refs(GitChange& change, const ComparedRepository& repository, const std::vector<RefChange>& refs,
                   const std::vector<StashEntry>& added, const std::vector<StashEntry>& dropped);
void describe_operation(GitChange& change, const GitState& before, const GitState& after);

/// With the repository's name, and without commits.
GitChange describe_difference(const ComparedRepository& repository, const GitState& before, const GitState& after,
                              GitDetail detail = GitDetail::whole);

/// 0 unless it is a time in seconds, as a commit or a log has it.
Timestamp time_in_git(std::string_view seconds);

/// The commits that were made in between, not fetched.
std::vector<NewCommit> commits_between(const CaptureSource& source, const ComparedRepository& repository,
                                       const GitState& before, const GitState& after);

/// Whether a remote's ref got to where it is in `after` without a push.
bool came_by_fetch(const std::string& name, const ComparedRepository& repository, const GitState& before,
                   const GitState& after);

/// Whether nothing was written to its directories in between.
bool same_git_files(const ComparedRepository& repository, const StoredGit& one, const StoredGit& other);

/// Relative to its git directory.
std::string name_in_git(const ComparedRepository& repository, const fs::path& path);

/// Runs `git rev-list` over revisions such as `ID` and `^ID`, passing over those that have gone. Nothing if git fails.
std::optional<std::string> list_revisions(const CaptureSource& source, const ComparedRepository& repository,
                                          std::vector<std::string> options, const std::set<std::string>& revisions);

/// Adds `^ID` for each of the refs that `wanted` accepts.
void exclude_tips(std::set<std::string>& revisions, const Refs& refs,
                  const std::function<bool(const std::string& name)>& wanted = nullptr);

}  // namespace banyan
