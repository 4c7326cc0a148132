#include "turn/turn_stretches.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/mapped.h"
#include "session/session_scope.h"
#include "turn/change_summary.h"

namespace banyan {
namespace {

void add_earlier_stretch(std::vector<Transition>& stretches, const Checkpoints& checkpoints, Checkpoint from,
                         Checkpoint to) {
  if (checkpoints.same_state(from, to)) return;
  if (!stretches.empty() && checkpoints.same_state(stretches.back().from, to)) {
    stretches.back().from = std::move(from);
    OthersWork& others = stretches.back().to.others;
    others.wholly.merge(to.others.wholly);
    others.partly.merge(to.others.partly);
  } else {
    stretches.push_back({std::move(from), std::move(to)});
  }
}

void add_earlier_turn(std::vector<Transition>& stretches, const Checkpoints& checkpoints, const TurnRecord& turn,
                      Checkpoint end) {
  const OthersWork others = end.others;
  for (const TurnGap& gap : std::views::reverse(turn.gaps)) {
    Checkpoint resumed = checkpoints.get(gap.to);
    if (resumed.created_at <= end.created_at || !turn.after.empty()) {
      add_earlier_stretch(stretches, checkpoints, std::move(resumed), std::move(end));
    }
    end = checkpoints.get(gap.from);
    end.others = others;
  }
  add_earlier_stretch(stretches, checkpoints, checkpoints.get(turn.before), std::move(end));
}

void add_earlier_git_change(GitChange& sum, const GitChange& earlier) {
  const auto append = [](auto& items, const auto& more) { items.insert(items.end(), more.begin(), more.end()); };
  append(sum.commits, earlier.commits);
  append(sum.stashes_added, earlier.stashes_added);
  append(sum.stashes_dropped, earlier.stashes_dropped);
  for (const std::string& file : earlier.files) {
    if (std::ranges::count(sum.files, file) == 0) sum.files.push_back(file);
  }
  for (const RefChange& ref : earlier.refs) {
    const auto later = std::ranges::find(sum.refs, ref.name, &RefChange::name);
    if (later == sum.refs.end()) {
      sum.refs.push_back(ref);
    } else {
      later->before = ref.before;
    }
  }
  std::erase_if(sum.refs, [](const RefChange& ref) { return ref.before == ref.after; });
  sum.staged_paths = std::max(sum.staged_paths, earlier.staged_paths);
  if (earlier.operation_changed) {
    if (!std::exchange(sum.operation_changed, true)) sum.operation_after = earlier.operation_after;
    sum.operation_before = earlier.operation_before;
  }
  sum.made = sum.made || earlier.made;
  sum.deleted = sum.deleted || earlier.deleted;
  sum.history_lost = sum.history_lost || earlier.history_lost;
  sum.history_regained = sum.history_regained || earlier.history_regained;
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
      FileChange& sum = by_place.try_emplace({root, change.absolute()}, change).first->second;
      sum.before = change.before;
      sum.ignored = sum.ignored && change.ignored;
    }
  }
  std::vector<FileChange> changes;
  for (auto& [place, change] : by_place) {
    if (change.before != change.after || !change.is_covered()) changes.push_back(std::move(change));
  }
  return changes;
}

std::vector<GitChange> git_changes_in(const Checkpoints& checkpoints, const std::vector<Transition>& stretches,
                                      const CaptureSource* source) {
  std::vector<GitChange> changes;
  for (const auto& [from, to] : stretches) {
    for (GitChange& change :
         source != nullptr ? checkpoints.git_changes(*source, from, to) : checkpoints.git_changes(from, to)) {
      const auto later = std::ranges::find(changes, change.place, &GitChange::place);
      if (later == changes.end()) {
        changes.push_back(std::move(change));
      } else {
        add_earlier_git_change(*later, change);
      }
    }
  }
  std::erase_if(changes, std::mem_fn(&GitChange::empty));
  return changes;
}

std::string name_changes(std::vector<FileChange> files, const std::vector<GitChange>& git, std::size_t limit) {
  // Logs and outputs come last, where the limit cuts them off.
  std::ranges::stable_partition(files, [](const FileChange& file) { return !file.ignored; });
  std::vector<std::string> repositories = mapped(git, &GitChange::repository);
  std::string names = name_files(files, limit);
  if (!git.empty()) names += fmt::format("{}git's state in {}", files.empty() ? "" : ", and ", name_some(repositories));
  return names;
}

std::vector<FileChange> shown_to_agent(const SessionScope& session, std::vector<FileChange> files) try {
  if (files.empty()) return files;
  const Boundary boundary = session.for_agent().boundary();
  if (boundary.hidden()) std::erase_if(files, [&](const FileChange& file) { return boundary.hides(file.absolute()); });
  return files;
} catch (const Error&) {
  return {};  // the agent's next call says why the hidden files cannot be found
}

std::string describe_gaps(const Checkpoints& checkpoints, const std::vector<TurnRecord>& turns,
                          const SessionScope* agent) {
  std::vector<Transition> gaps;
  for (const TurnRecord& turn : turns) {
    for (const TurnGap& gap : std::views::reverse(turn.gaps)) {
      gaps.push_back({checkpoints.get(gap.from), checkpoints.get(gap.to)});
    }
  }
  std::vector<FileChange> files = changes_in(checkpoints, gaps);
  if (agent != nullptr) files = shown_to_agent(*agent, std::move(files));
  const std::string names = name_changes(std::move(files), git_changes_in(checkpoints, gaps), 10);
  return names.empty() ? "" : fmt::format("Changed meanwhile, but not by this turn: {}.", names);
}

}  // namespace banyan
