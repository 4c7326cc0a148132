#pragma once

#include <mutex>
#include "checkpoint/checkpoints.h"

namespace banyan {

/// Makes a restore end in all roots or in none.
///
/// One row holds all the steps from before the first write until after the last. It records no progress, since the
/// disk shows that more surely: after a crash the steps are simply run again. After a failure they are inverted, in the
/// row too, and run.
class RestoreJournal {
 public:
  explicit RestoreJournal(Database& database) : database_(database) {}

  /// Returns the causes of the steps that were skipped, by their index. `previous` is the id of a checkpoint that holds
  /// every `before`.
  std::map<std::size_t, std::string> carry_out(const ObjectStore& objects, const std::vector<FileChange>& steps,
                                               const std::string& previous, const std::function<void()>& on_journalled);

  /// Finishes what a crash interrupted. The store is asked for only if there is anything.
  void recover(const std::function<const ObjectStore&()>& objects);
  std::vector<std::string> take_outcomes();

 private:
  struct Entry {
    std::string id;
    std::string previous;
    std::vector<FileChange> steps;
    bool inverted = false;
  };

  std::map<std::size_t, std::string> finish(const ObjectStore& objects, Entry& entry, bool interrupted);
  void write(const Entry& entry);

  Database& database_;
  std::mutex mutex_;
  std::set<std::string> under_way_;
};

}  // namespace banyan
