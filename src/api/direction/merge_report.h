#pragma once

#include "api/arguments.h"
#include "direction/merge/merge_plan.h"

namespace banyan {

/// A whole merge has the first of these that any of its repositories has.
BOOST_DEFINE_ENUM_CLASS(MergeOutcome, refused, conflicts, clean, merged, synced, unchanged);

struct MergeFault {
  std::string message;
  std::string hint;
};
BOOST_DESCRIBE_STRUCT(MergeFault, (), (message, hint));

struct MergedRepository {
  std::string name;
  MergeOutcome outcome{};
  std::string mainline_branch;
  std::string mainline_commit;
  std::optional<std::string> commit;
  Strings files;
  Strings uncommitted;
  Strings conflicts;
  Strings mediator_changes;
  std::vector<MergeFault> obstacles;
  std::string changed_branch;
  std::string tip;  // of that, afterwards
};
BOOST_DESCRIBE_STRUCT(MergedRepository, (),
                      (name, outcome, mainline_branch, mainline_commit, commit, files, uncommitted, conflicts,
                       mediator_changes, obstacles));

struct MergeReport {
  std::string direction;
  bool dry_run = false;
  MergeOutcome outcome = MergeOutcome::unchanged;
  std::string summary;
  std::vector<MergedRepository> repositories;
  Strings verified;
  std::optional<std::string> mediator_session;
  MergeKind kind{};
};
BOOST_DESCRIBE_STRUCT(MergeReport, (),
                      (direction, dry_run, outcome, summary, repositories, verified, mediator_session));

MergeReport merge_report(const MergePlan& plan, const MergeHost& host, bool dry_run);
std::string merge_text(const MergeReport& report);

}  // namespace banyan
