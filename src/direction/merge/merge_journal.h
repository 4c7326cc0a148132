#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "direction/merge/merge_host.h"

namespace banyan {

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
  bool changes_direction() const { return index_tree != work_tree || merged_tree != work_tree; }
};

/// What is done about an entry that a crash has left.
enum class MergePhase {
  staging,    // the direction is put back
  mediating,  // the same, and the locks of a git that was killed in there are cleared
  verifying,  // likewise, for hooks too
  landing,    // the merge is finished
  reversing,  // the mainlines are put back, and then the direction
  closing,    // the direction's branches follow the mainlines
};

struct MergeEntry {
  std::string direction_id;
  MergePhase phase = MergePhase::staging;
  bool sandboxed = true;
  MergeKind kind = MergeKind::merge;
  std::vector<MergeStep> steps;  // one for each worktree, in order

  // Checkpoints.
  std::string before;  // the direction as it was
  std::string own;     // the direction's latest state that is known to be the merge's doing alone
};

/// For what an entry needs beside the store.
fs::path merge_directory(const Directories& directories, const std::string& direction_id);

/// The merges that are under way. An entry is written before what it describes happens, and records no progress: how
/// far a step got is read from the repository, which cannot be out of step with itself as a second record could.
class MergeJournal {
 public:
  explicit MergeJournal(Database& database) : database_(database) {}

  void record(MergeEntry& entry, MergePhase phase);
  void forget(const std::string& direction_id);

  std::vector<std::string> direction_ids() const;
  std::set<std::string> needed_checkpoints() const;
  std::optional<MergeEntry> entry_of(const Direction& direction) const;

  /// Throws if the direction has an entry.
  void require_settled(const Direction& direction) const;

 private:
  Database& database_;
};

}  // namespace banyan
