#pragma once

#include "api/direction/direction_target.h"
#include "direction/refs/push.h"

namespace banyan {

BOOST_DESCRIBE_ENUM(PushOutcome, unchanged, ready, up_to_date, pushed, forced, rejected, failed, refused, uncommitted);

struct PushChoices {
  BANYAN_OPTION(std::string, remote, "The remote, if not the one that git's settings name");
  BANYAN_OPTION(bool, force, "Replace the remote branch, unless it has moved since you last fetched or pushed it");
  BANYAN_OPTION(bool, dry_run, "Show what would be pushed where");
  BANYAN_OPTION(bool, no_verify, "Skip the pre-push hooks");
  BANYAN_OPTION(bool, committed_only, "Push the commits although there is uncommitted work");
};
BOOST_DESCRIBE_STRUCT(PushChoices, (), (remote, force, dry_run, no_verify, committed_only));

struct ShownPush {
  std::string name;
  std::string branch;
  std::string commit;
  std::string remote;
  Strings urls;
  PushOutcome outcome{};
  std::string detail;
};
BOOST_DESCRIBE_STRUCT(ShownPush, (), (name, branch, commit, remote, urls, outcome, detail));

struct PushReport {
  std::string direction;
  std::vector<ShownPush> repositories;  // one for each worktree, in order
  int exit_code = 0;
};
BOOST_DESCRIBE_STRUCT(PushReport, (), (direction, repositories));

std::string push_text(const PushReport& report);

/// What can be known to fail in one repository stops all of them. The worktrees in `published` are pushed only if they
/// have something new, since the forge may have deleted a merged branch.
PushReport push_direction(Request& request, const DirectionTarget& target, const PushChoices& given,
                          const std::set<fs::path>& published = {});

}  // namespace banyan
