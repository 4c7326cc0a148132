#include "turn/undo_choice.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "turn/captured_scope.h"
#include "turn/turn.h"
#include "turn/turn_stretches.h"
#include "turn/undo.h"
#include "workspace/workspace.h"

namespace banyan {
namespace {

bool is_left_to_undo(const TurnRecord& turn) { return !turn.undo.undone && turn.has_changes(); }

std::set<fs::path> changed_roots(const TurnRecord& turn) {
  std::set<fs::path> roots = turn.changed_git;
  for (const auto& [path, count] : turn.changed) roots.insert(path);
  return roots;
}

bool changed_a_root_of(const TurnRecord& turn, const Scope& scope) {
  return std::ranges::any_of(changed_roots(turn), [&](const fs::path& root) {
    // A merge is of whole repositories, and so counts for a project that is only a subfolder.
    const auto lies_in_it = [&](const Root& own) { return own.writable && is_within(own.path, root); };
    const bool merges = turn.kind == TurnKind::merge || turn.kind == TurnKind::sync;
    if (merges && std::ranges::any_of(scope.roots, lies_in_it)) return true;
    // A root that the turn deleted is in nobody's scope any more.
    return writes_root_at(scope, root) || (turn.cut_off && !directory_stands(root) && turn.shares_files_with(scope));
  });
}

/// For a turn whose own roots lie around or inside the session's.
bool changed_files_in(const TurnRecord& turn, const SessionScope& session) {
  PathSelection inside_its_roots;
  for (const Root& root : session.scope().roots) {
    for (const fs::path& path : changed_roots(turn)) {
      if (root.writable && is_within(path, root.path)) return true;
      if (root.writable && is_within(root.path, path)) inside_its_roots.only.push_back(root.path);
    }
  }
  const Checkpoints& checkpoints = session.host().checkpoints;
  return !inside_its_roots.only.empty() &&
         !changes_in(checkpoints, stretches_of(checkpoints, {turn}), inside_its_roots).empty();
}

/// Such a turn may be another workspace's, or be the one that is meant, after a forgotten `-w`.
Error ran_in_other_roots(const TurnRecord& turn, const std::optional<TurnRecord>& earlier) {
  const Scope& theirs = turn.session.scope;
  return {ErrorKind::refused,
          fmt::format("the latest changes here are from {}, which had other roots: {} at {}", describe(turn),
                      theirs.names(), theirs.roots.front().path.string()),
          fmt::format("Nothing was changed. To take it back, add `--turn {}`.{}", turn.id,
                      earlier ? fmt::format(" `--turn {}` is the latest with these roots.", earlier->id) : "")};
}

Error may_be_the_users(const TurnRecord& burst, const std::optional<TurnRecord>& earlier) {
  return {ErrorKind::refused,
          fmt::format("the latest changes here were made during {}, and may be your own", describe(burst)),
          fmt::format("Nothing was changed. To take them back, add `--turn {}`.{}", burst.id,
                      earlier ? fmt::format(" `--turn {}` is the turn before that run.", earlier->id) : "")};
}

/// What has changed since an agent's last prompt gets a number only once it has settled.
void name_unsettled_changes(const SessionScope& asking, std::vector<std::string>& notices) {
  SessionHost& host = asking.host();
  for (const TurnRecord& open : host.turns.running()) {
    if (open.kind != TurnKind::between || !open.shares_files_with(asking.scope())) continue;
    const SessionScope owner(host, open.session, asking.caller());
    const auto files =
        changes_in(host.checkpoints, stretches_until(host.checkpoints, open, CapturedScope(owner).capture()));
    if (files.empty()) continue;
    notices.push_back(
        fmt::format("Passed over {}, whose changes may be your own: {}.", describe(open), name_files(files, 10)));
  }
}

/// Walks back through the turns that a request can mean, reading each from the store as it comes to it.
class UndoChooser {
 public:
  UndoChooser(const SessionScope& asking, const UndoRequest& request)
      : asking_(asking), request_(request), log_(asking.host().turns) {}

  TurnRecord numbered() const {
    auto turn = log_.find(request_.turn);
    if (turn && !turn->after.empty() && is_candidate(*turn)) return std::move(*turn);
    std::string hint = "`banyan checkpoint list` shows what can be restored.";
    if (turn && !request_.own_turns && turn->direction != asking_.record().direction_id) {
      hint = turn->direction == turn->session.direction_id
                 ? fmt::format("It belongs to another direction: use `-d {}`.", direction_name_of(turn->session))
                 : "It belongs to a direction that was removed.";
    }
    throw Error(ErrorKind::not_found,
                fmt::format("there is no turn {} {} that is left to undo", request_.turn, place()), hint);
  }

  TurnRecord latest(std::vector<std::string>& notices) {
    ids_ = request_.own_turns ? log_.ids_of_session(asking_.id()) : log_.ids_in(asking_.scope());
    const bool means_a_run = request_.own_turns || request_.whole;
    std::map<std::int64_t, TurnRecord> unsure;  // the latest burst of each run that was passed
    auto turn = next();
    for (; turn; turn = next()) {
      if (turn->unsure && (!means_a_run || turn->kind == TurnKind::between)) {
        unsure.try_emplace(turn->series, *turn);
      } else if (!turn->undo.remainder.empty() && Undo(asking_, {*turn}).plan({}).empty()) {
        notices.push_back(fmt::format("Passed over {}: what is left of it cannot be undone now.", describe(*turn)));
      } else {
        break;
      }
    }
    for (const auto& [series, burst] : unsure) {
      if (!turn || !ran_beside(burst, *turn)) throw may_be_the_users(burst, turn);
      notices.push_back(fmt::format("Passed over {}, whose changes may be your own. `--turn {}` takes them back.",
                                    describe(burst), burst.id));
    }
    if (!turn) {
      throw Error(
          ErrorKind::not_found, fmt::format("there is nothing to undo: no finished turn {} has changes left", place()),
          join(notices, " ") + (notices.empty() ? "" : " ") + "`banyan checkpoint list` shows what can be restored.");
    }
    if (request_.own_turns || changed_a_root_of(*turn, asking_.scope())) return std::move(*turn);
    auto earlier = next();
    while (earlier && !changed_a_root_of(*earlier, asking_.scope())) earlier = next();
    throw ran_in_other_roots(*turn, earlier);
  }

 private:
  std::string place() const {
    return request_.own_turns ? "of session " + asking_.id() : "in " + asking_.scope().names();
  }

  bool is_candidate(const TurnRecord& turn) const {
    if (!is_left_to_undo(turn)) return false;
    if (request_.own_turns) return turn.session.id == asking_.id();
    // A project without git is shared by all directions, so the roots alone do not tell.
    return turn.direction == asking_.record().direction_id &&
           (changed_a_root_of(turn, asking_.scope()) || changed_files_in(turn, asking_));
  }

  std::optional<TurnRecord> next() {
    while (position_ < ids_.size()) {
      auto turn = log_.find(ids_[position_++]);
      if (turn && turn->kind != TurnKind::undo && is_candidate(*turn)) return turn;
    }
    return std::nullopt;
  }

  /// Whether the run stayed in the background of that turn. Else the run itself may well be what the user means.
  bool ran_beside(const TurnRecord& burst, const TurnRecord& turn) const {
    return log_.find(burst.series).value_or(burst).started_at <= turn.ended_at;
  }

  const SessionScope& asking_;
  const UndoRequest& request_;
  TurnLog& log_;
  std::vector<std::int64_t> ids_;
  std::size_t position_ = 0;
};

}  // namespace

UndoChoice choose_undo(const SessionScope& asking, const UndoRequest& request) {
  if (const auto failures = close_abandoned_turns(asking); !failures.empty() && request.turn == 0) {
    throw Error(ErrorKind::failed, failures.front(),
                "Remove the cause and try again, or name another turn with --turn; see `banyan checkpoint list`.");
  }
  if (request.own_turns) require_no_turn_in(asking.id(), asking);
  UndoChoice choice;
  if (request.turn == 0) name_unsettled_changes(asking, choice.notices);
  UndoChooser chooser(asking, request);
  const TurnRecord turn = request.turn != 0 ? chooser.numbered() : chooser.latest(choice.notices);
  choice.bursts = {turn};
  if (turn.series == turn.id) return choice;
  for (TurnRecord& burst : asking.host().turns.of_series(turn.series)) {
    if (burst.id >= turn.id || !is_left_to_undo(burst)) continue;
    if (request.whole) {
      choice.bursts.push_back(std::move(burst));
    } else {
      ++choice.earlier_bursts;
    }
  }
  return choice;
}

}  // namespace banyan
