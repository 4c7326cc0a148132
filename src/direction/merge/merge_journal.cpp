#include "direction/merge/merge_journal.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "git/trees.h"
#include "store/database.h"

namespace banyan {
namespace {

constexpr auto merge_phase_names =
    std::to_array<std::string_view>({"staging", "mediating", "verifying", "landing", "reversing", "closing"});

}  // namespace

fs::path merge_directory(const Directories& directories, const std::string& direction_id) {
  return directories.data / "merges" / direction_id;
}

void MergeJournal::record(MergeEntry& entry, MergePhase phase) {
  database_.transaction([&] {
    forget(entry.direction_id);
    database_.execute("INSERT INTO merges VALUES (?, ?, ?, ?, ?, ?)",
                      {entry.direction_id, merge_phase_names.at(static_cast<std::size_t>(phase)), entry.sandboxed,
                       name_of(entry.kind), entry.before, entry.own});
    int position = 0;
    for (const MergeStep& step : entry.steps) {
      database_.execute(
          "INSERT INTO merge_steps VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          {entry.direction_id, position++, step.head, step.index_tree, step.work_tree, nul_separated(step.ignored),
           step.merged_tree, step.result, step.target_branch, step.mainline_from, step.mainline_to});
    }
  });
  entry.phase = phase;
}

void MergeJournal::forget(const std::string& direction_id) {
  database_.execute("DELETE FROM merges WHERE direction = ?", {direction_id});
}

std::vector<std::string> MergeJournal::direction_ids() const {
  std::vector<std::string> ids;
  for (const Row& row : database_.query("SELECT direction FROM merges")) ids.push_back(row.text(0));
  return ids;
}

std::set<std::string> MergeJournal::needed_checkpoints() const {
  std::set<std::string> ids;
  for (const Row& row : database_.query("SELECT before, own FROM merges")) {
    ids.insert({row.text(0), row.text(1)});
  }
  return ids;
}

std::optional<MergeEntry> MergeJournal::entry_of(const Direction& direction) const {
  const auto rows =
      database_.query("SELECT phase, sandboxed, kind, before, own FROM merges WHERE direction = ?", {direction.id});
  if (rows.empty()) return std::nullopt;
  const auto phase = std::ranges::find(merge_phase_names, rows[0].text(0)) - merge_phase_names.begin();
  MergeEntry entry{direction.id, static_cast<MergePhase>(phase), rows[0].integer(1) != 0};
  entry.kind = rows[0].text(2) == name_of(MergeKind::sync) ? MergeKind::sync : MergeKind::merge;
  entry.before = rows[0].text(3);
  entry.own = rows[0].text(4);
  for (const Row& row : database_.query(
           "SELECT head, index_tree, work_tree, ignored, merged_tree, result, target_branch, mainline_from, "
           "mainline_to FROM merge_steps WHERE direction = ? ORDER BY position",
           {direction.id})) {
    const std::string ignored = row.text(3);
    const auto paths = split(ignored, '\0');
    entry.steps.push_back({direction.worktrees.at(entry.steps.size()), row.text(0), row.text(1), row.text(2),
                           std::vector<std::string>(paths.begin(), paths.end()), row.text(4), row.text(5), row.text(6),
                           row.text(7), row.text(8)});
  }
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
