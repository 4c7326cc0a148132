#pragma once

#include "files/writer.h"
#include "governance/archive_plan.h"

namespace banyan {

/// Makes an archive happen in full or not at all.
///
/// The store holds each spec's bytes before and after, from before the first write until the proposal's folder has
/// moved. That move is the last step, so the disk tells how far an archive got, and no progress is recorded. The
/// checkpoints' restore would not do: it holds no ignored file, and goes on past a spec that has changed meanwhile.
class ArchiveJournal {
 public:
  ArchiveJournal(Database& database, const Directories& directories, FileWriter& writer)
      : database_(database), directories_(directories), writer_(writer) {}

  /// After a failure, or if a spec has changed since the plan, the specs are as they were.
  void carry_out(const ArchivePlan& plan, const Caller& caller);

  /// Finishes or takes back what a crash interrupted, and returns a sentence for each.
  std::vector<std::string> recover(const Caller& caller);

 private:
  void finish(const ArchivePlan& plan, const Caller& caller);
  void forget(const ArchivePlan& plan);

  Database& database_;
  const Directories& directories_;
  FileWriter& writer_;
  RootLocks
      archiving_;  // held while an archive is in the store, so that a running one is not taken for an interrupted one
};

}  // namespace banyan
