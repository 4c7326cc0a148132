#pragma once

#include "governance/archive_plan.h"

namespace banyan {

/// Makes an archive happen in full or not at all.
///
/// The store holds each spec's bytes before and after, from before the first write until the proposal's folder has
/// moved. That move is the last step, so the disk tells how far an archive got, and no progress is recorded. The
/// checkpoints' restore would not do: it holds no ignored file, and goes on past a spec that has changed meanwhile.
class ArchiveJournal {
 public:
  ArchiveJournal(Database& database, const Directories& directories, const Caller& caller)
      : database_(database), directories_(directories), caller_(caller) {}

  /// After a failure, or if a spec has changed since the plan, the specs are as they were.
  void carry_out(const ArchivePlan& plan);

  /// Finishes or takes back what a crash interrupted, and returns a sentence for each.
  std::vector<std::string> recover();

 private:
  void finish(const ArchivePlan& plan);
  void forget(const ArchivePlan& plan);

  Database& database_;
  const Directories& directories_;
  const Caller& caller_;
};

}  // namespace banyan
