#pragma once

#include "api/direction/direction_target.h"
#include "api/operation.h"
#include "base/json_of.h"

namespace banyan {

struct RemovedWorktree {
  std::string name;
  Strings recovery_refs;
  Strings kept_files;
  std::string kept_in;
  bool keeps_whole = false;
  std::string users_branch;  // which stays
};
BOOST_DESCRIBE_STRUCT(RemovedWorktree, (), (name, recovery_refs, kept_files, kept_in));

struct RemovalReport {
  std::string name;
  bool removed = false;
  Strings obstacles;
  Strings not_kept;
  std::vector<RemovedWorktree> worktrees;
  std::optional<std::string> reopen;  // the id to reopen it by, if it has unmerged work
};
BOOST_DESCRIBE_STRUCT(RemovalReport, (), (name, removed, obstacles, not_kept, worktrees, reopen));

std::string direction_removal_text(const RemovalReport& report);

/// Dev servers do not count, since a removal ends them.
void require_nothing_running(Request& request, const Direction& direction);

struct RemovalChoices {
  bool force = false;
  bool dry_run = false;
};
RemovalReport remove_and_report(Request& request, const Workspace& workspace, const Direction& direction,
                                const RemovalChoices& given);

Operation direction_remove_operation();

}  // namespace banyan
