#include "session/turn_stretches.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "session/change_summary.h"

namespace banyan {
namespace {

void add_earlier_stretch(std::vector<Transition>& stretches, Checkpoint from, Checkpoint to) {
  if (same_files(from, to)) return;
  if (!stretches.empty() && same_files(stretches.back().from, to)) {
    stretches.back().from = std::move(from);
  } else {
    stretches.push_back({std::move(from), std::move(to)});
  }
}

void add_earlier_turn(std::vector<Transition>& stretches, const Checkpoints& checkpoints, const TurnRecord& turn,
                      Checkpoint end) {
  for (const TurnGap& gap : std::views::reverse(turn.gaps)) {
    Checkpoint resumed = checkpoints.get(gap.to);
    if (resumed.created_at <= end.created_at || !turn.after.empty()) {
      add_earlier_stretch(stretches, std::move(resumed), std::move(end));
    }
    end = checkpoints.get(gap.from);
  }
  add_earlier_stretch(stretches, checkpoints.get(turn.before), std::move(end));
}

}  // namespace

std::vector<Transition> stretches_of(const Checkpoints& checkpoints, const std::vector<TurnRecord>& turns) {
  std::vector<Transition> stretches;
  for (const TurnRecord& turn : turns) add_earlier_turn(stretches, checkpoints, turn, checkpoints.get(turn.after));
  return stretches;
}

std::vector<Transition> stretches_until(const Checkpoints& checkpoints, const TurnRecord& turn, const Checkpoint& end) {
  std::vector<Transition> stretches;
  add_earlier_turn(stretches, checkpoints, turn, end);
  return stretches;
}

std::vector<FileChange> changes_in(const Checkpoints& checkpoints, const std::vector<Transition>& stretches,
                                   const PathSelection& selection) {
  if (stretches.size() == 1) return checkpoints.diff(stretches[0].from, stretches[0].to, selection);
  std::map<std::pair<std::ptrdiff_t, fs::path>, FileChange> by_place;
  for (const auto& [from, to] : stretches) {
    for (const FileChange& change : checkpoints.diff(from, to, selection)) {
      const std::ptrdiff_t root = to.root_at(change.root_path) - to.roots.data();
      by_place.try_emplace({root, change.absolute()}, change).first->second.before = change.before;
    }
  }
  std::vector<FileChange> changes;
  for (auto& [place, change] : by_place) {
    if (change.before != change.after || !change.is_covered()) changes.push_back(std::move(change));
  }
  return changes;
}

std::string describe_gaps(const Checkpoints& checkpoints, const std::vector<TurnRecord>& turns) {
  std::vector<Transition> gaps;
  for (const TurnRecord& turn : turns) {
    for (const TurnGap& gap : std::views::reverse(turn.gaps)) {
      gaps.push_back({checkpoints.get(gap.from), checkpoints.get(gap.to)});
    }
  }
  const auto files = changes_in(checkpoints, gaps);
  if (files.empty()) return {};
  return fmt::format("Changed meanwhile, but not by this turn: {}.", name_files(files, 10));
}

}  // namespace banyan
