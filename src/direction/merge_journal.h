#pragma once

#include <optional>
#include <string>
#include <vector>

#include "direction/direction.h"

namespace banyan {

class Database;

/// One repository in a merge or a sync. The paths that it touches are the differences between these trees.
struct MergeStep {
  Worktree worktree;

  // The direction as it was.
  std::string head;
  std::string index_tree;
  std::string work_tree;
  std::vector<std::string> ignored;  // so that a change to .gitignore does not make them look like the mediator's

  std::string merged_tree;  // what the direction's files are made to show
  std::string result;       // for the direction's branch; empty if it goes back to how it was

  std::string target_branch;
  std::string mainline_from;
  std::string mainline_to;  // empty if the mainline stays

  bool moves_mainline() const { return !mainline_to.empty(); }
};

/// What is done about an entry that a crash has left.
enum class MergePhase {
  staging,    // the merged files are taken out of the direction again
  mediating,  // and so is every other change there
  landing,    // the merge is finished
  reversing,  // the mainlines are put back, and then the direction
};

struct MergeEntry {
  std::string direction_id;
  MergePhase phase = MergePhase::staging;
  bool sandboxed = true;
  std::vector<MergeStep> steps;  // one for each worktree, in order
};

/// The merges that are under way. An entry is written before what it describes happens, and records no progress: how
/// far a step got is read from the repository, which cannot be out of step with itself as a second record could.
class MergeJournal {
 public:
  explicit MergeJournal(Database& database) : database_(database) {}

  void record(MergeEntry& entry, MergePhase phase);
  void forget(const std::string& direction_id);

  std::vector<std::string> direction_ids() const;
  std::optional<MergeEntry> entry_of(const Direction& direction) const;

  /// Throws if the direction has an entry.
  void require_settled(const Direction& direction) const;

 private:
  Database& database_;
};

}  // namespace banyan
