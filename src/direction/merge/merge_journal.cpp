#include "direction/merge/merge_journal.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "git/trees.h"
#include "store/database.h"

namespace banyan {

BOOST_DESCRIBE_ENUM(MergePhase, staging, mediating, verifying, landing, reversing, closing);

namespace {

Columns merge_columns(MergeEntry& entry) {
  return {{"direction", entry.direction_id}, {"phase", entry.phase},
          {"sandboxed", entry.sandboxed},    {"kind", entry.kind},
          {"before", entry.before},          {"own", entry.own}};
}

Columns merge_step_columns(MergeStep& step) {
  return {{"head", step.head},
          {"index_tree", step.index_tree},
          {"work_tree", step.work_tree},
          {"ignored", step.ignored, '\0'},
          {"merged_tree", step.merged_tree},
          {"result", step.result},
          {"target_branch", step.target_branch},
          {"mainline_from", step.mainline_from},
          {"mainline_to", step.mainline_to}};
}

}  // namespace

fs::path merge_directory(const Directories& directories, const std::string& direction_id) {
  return directories.data / "merges" / direction_id;
}

void MergeJournal::record(MergeEntry& entry, MergePhase phase) {
  MergeEntry next = entry;
  next.phase = phase;
  database_.transaction([&] {
    database_.write("REPLACE INTO merges", merge_columns(next));
    database_.set_list("merge_steps", {"direction", entry.direction_id}, merge_step_columns, entry.steps);
  });
  entry.phase = phase;
}

void MergeJournal::forget(const std::string& direction_id) {
  database_.execute("DELETE FROM merges WHERE direction = ?", {direction_id});
}

std::vector<std::string> MergeJournal::direction_ids() const {
  return database_.values("SELECT direction FROM merges");
}

std::set<std::string> MergeJournal::needed_checkpoints() const {
  std::set<std::string> ids;
  for (const Row& row : database_.query("SELECT before, own FROM merges")) {
    ids.insert({row.get("before"), row.get("own")});
  }
  return ids;
}

std::optional<MergeEntry> MergeJournal::entry_of(const Direction& direction) const {
  auto entry = first_of(database_.select(merge_columns, "merges WHERE direction = ?", {direction.id}));
  if (!entry) return entry;
  entry->steps = database_.list("merge_steps", {"direction", direction.id}, merge_step_columns);
  for (std::size_t i = 0; i < entry->steps.size(); ++i) entry->steps[i].worktree = direction.worktrees.at(i);
  return entry;
}

void MergeJournal::require_settled(const Direction& direction) const {
  if (!entry_of(direction)) return;
  throw Error(ErrorKind::refused, fmt::format("an interrupted merge of {} is still unfinished", direction.name),
              fmt::format("`banyan inbox` has the cause, and each command in this workspace tries again. To leave "
                          "everything as it is now, run `banyan direction merge {} --abandon`.",
                          direction.name));
}

}  // namespace banyan
