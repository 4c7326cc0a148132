#pragma once

#include <map>
#include <memory>
#include <stop_token>

#include "direction/merge/trial_merge.h"
#include "git/changes.h"

// How a direction stands against the mainline and other directions. Always current: statuses come from the file
// tables, and all else is remembered only by the commits and file statuses that it follows from. Nothing is fetched.
namespace banyan {

class OwnGits;
class SessionScope;

struct WorktreeStanding {
  Worktree tree;
  std::string problem;    // why the rest is unknown
  std::string departure;  // see `departure_from_branch`
  WorkSnapshot work;
  std::string target;  // the mainline's commit
  std::int64_t ahead = 0;
  std::int64_t behind = 0;
  bool merged = true;  // the mainline or its upstream has all of the work, if there is any
  bool conflicts = false;
  std::vector<std::string> conflicted_paths;
  std::map<std::string, std::vector<std::string>> conflicts_with;  // paths, by the other direction's name

  std::size_t uncommitted() const { return work.files.size() + work.left_out.size(); }
  bool has_work() const { return uncommitted() > 0 || work.head != tree.base_commit; }
};

/// Of the whole repository at this top directory, which lies in the session's scope.
RepositoryStatus work_tree_status(const SessionScope& session, const fs::path& work_tree, const std::stop_token& stop);

/// Remembers git's answers, since a page asks again and again. The daemon has one.
class Standings {
 public:
  Standings();

  /// What goes wrong becomes its `problem`.
  WorktreeStanding of(const SessionScope& mainline, const SessionScope& inside, const Worktree& tree,
                      const std::stop_token& stop);
  WorktreeStanding of(OwnGits& mainline, OwnGits& inside, const Worktree& tree, const std::stop_token& stop);

  /// The paths at which the work of two directions in one repository would conflict; none if it would not.
  std::optional<std::vector<std::string>> conflicts_between(OwnGits& inside_first, const WorktreeStanding& first,
                                                            const WorktreeStanding& second);

 private:
  struct Known;
  std::shared_ptr<Known> known_;
};

}  // namespace banyan
