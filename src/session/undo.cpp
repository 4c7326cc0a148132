#include "session/undo.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "session/turn.h"

namespace banyan {
namespace {

constexpr std::size_t files_in_a_note = 50;

bool can_be_undone(const TurnRecord& turn) {
  return !turn.undone && !turn.changed.empty() && turn.kind != turn_kind::undo;
}

bool changed_a_root_of(const TurnRecord& turn, const Scope& scope) {
  return std::ranges::any_of(turn.changed, [&](const auto& root) { return writes_root_at(scope, root.first); });
}

/// A long run that has changed nothing since its last burst, such as an agent's own interface waiting for a prompt.
bool rests_between_bursts(const Session& asking, const TurnRecord& running) {
  if (running.kind != turn_kind::run || running.series == running.id) return false;
  const Session owner(asking.host(), running.session, asking.caller());
  return same_files(asking.host().checkpoints.get(running.before), CapturedScope(owner).capture());
}

void require_no_turn_in(const std::string& session, const Session& asking) {
  for (const TurnRecord& running : asking.host().turns.running()) {
    if (running.session.id != session || rests_between_bursts(asking, running)) continue;
    throw Error(ErrorKind::refused, fmt::format("session {} is in the middle of a turn", session),
                fmt::format("Wait for it, or end it with `banyan session stop {}`.", session));
  }
}

/// Applies the plan and records that as a turn. The caller holds the gate.
RestoreReport apply_as_turn(const Session& session, const RestorePlan& plan, const char* kind,
                            const std::string& title) {
  SessionHost& host = session.host();
  auto resting = host.turns.running();
  std::erase_if(resting, [&](const TurnRecord& turn) {
    return !turn.shares_files_with(session.scope()) || !rests_between_bursts(session, turn);
  });

  const CapturedScope files(session);
  TurnRecord turn{.kind = kind, .title = title, .session = session.record(), .started_at = now()};
  RestoreReport report = host.checkpoints.apply(plan, files.origin("before " + turn.kind, title));
  try {
    turn.before = report.previous.id;
    host.turns.save(turn);
    close_turn(host, turn, files.create("after " + turn.kind, title));
    // Or these changes would become those runs' next burst, which the next undo would take back.
    for (TurnRecord& run : resting) {
      const Session owner(host, run.session, session.caller());
      run.before = CapturedScope(owner).create("settled", run.title).id;
      run.started_at = now() + 1;
      host.turns.save(run);
    }
  } catch (const Error& cause) {
    throw Error(ErrorKind::failed, fmt::format("the files were restored, but that was not recorded: {}", cause.what()),
                fmt::format("The checkpoint {} holds them as they were before.", report.previous.id));
  }
  return report;
}

}  // namespace

Undo::Undo(const Session& asking, const UndoRequest& request)
    : host_(asking.host()), turns_(choose_turns(asking, request)), owner_(host_, turn().session, asking.caller()) {
  require_idle();
}

std::vector<TurnRecord> Undo::choose_turns(const Session& asking, const UndoRequest& request) {
  if (const auto failures = close_abandoned_turns(asking); !failures.empty() && request.turn == 0) {
    throw Error(ErrorKind::failed, failures.front(),
                "Remove the cause and try again, or name another turn with --turn; see `banyan checkpoint list`.");
  }
  if (request.own_turns) require_no_turn_in(asking.id(), asking);
  auto turns = host_.turns.finished();
  std::erase_if(turns, [](const TurnRecord& turn) { return !can_be_undone(turn); });
  const auto latest = std::ranges::find_if(turns, [&](const TurnRecord& turn) {
    return (request.turn == 0 || turn.id == request.turn) &&
           (request.own_turns ? turn.session.id == asking.id() : changed_a_root_of(turn, asking.scope()));
  });
  if (latest == turns.end()) {
    const std::string place = request.own_turns ? "of session " + asking.id() : "in " + asking.scope().names();
    throw Error(ErrorKind::not_found,
                request.turn != 0
                    ? fmt::format("there is no turn {} {} that is left to undo", request.turn, place)
                    : fmt::format("there is nothing to undo: no finished turn {} has changes left", place),
                "`banyan checkpoint list` shows what can be restored.");
  }
  std::vector<TurnRecord> chosen;
  std::copy_if(latest, turns.end(), std::back_inserter(chosen),
               [&](const TurnRecord& turn) { return turn.series == latest->series; });
  if (!request.whole) {
    earlier_bursts_ = chosen.size() - 1;
    chosen.resize(1);
  }
  return chosen;
}

void Undo::require_idle() const { require_no_turn_in(owner_.id(), owner_); }

std::vector<TurnOverlap> Undo::overlaps() const {
  const Checkpoints& checkpoints = host_.checkpoints;
  const auto changes_of = [&](const std::string& before, const std::string& after) {
    return checkpoints.diff(checkpoints.get(before), checkpoints.get(after));
  };
  auto others = host_.turns.running();
  std::ranges::move(host_.turns.finished(), std::back_inserter(others));
  std::vector<TurnOverlap> overlaps;
  for (TurnRecord& other : others) {
    const bool open = other.after.empty();
    if (other.series == turn().series || !other.shares_files_with(owner_.scope())) continue;
    if (other.started_at >= turn().ended_at || (!open && other.ended_at <= turns_.back().started_at)) continue;
    if (other.kind == turn_kind::undo && other.session.id == owner_.id()) continue;
    auto files = changes_of(turns_.back().before, turn().after);
    std::set<fs::path> theirs;
    for (const FileChange& change : changes_of(other.before, open ? turn().after : other.after)) {
      theirs.insert(change.absolute());
    }
    std::erase_if(files, [&](const FileChange& change) { return !theirs.contains(change.absolute()); });
    overlaps.push_back({std::move(other), std::move(files)});
  }
  return overlaps;
}

RestorePlan Undo::plan(const PathSelection& selection) const {
  Checkpoints& checkpoints = host_.checkpoints;
  return checkpoints.plan_revert(CapturedScope(owner_).source(), checkpoints.get(turns_.back().before),
                                 checkpoints.get(turn().after), selection);
}

RestoreReport Undo::apply(const RestorePlan& plan) {
  const std::unique_lock lock(host_.turns.gate());
  require_idle();
  if (const auto stored = host_.turns.find(turn().id); !stored || stored->undone || stored->after != turn().after) {
    throw Error(ErrorKind::refused, fmt::format("turn {} was undone, continued or pruned meanwhile", turn().id),
                "Nothing was changed. Run `banyan undo` again.");
  }
  RestoreReport report;
  if (!plan.steps.empty()) report = apply_as_turn(owner_, plan, turn_kind::undo, turn().title);
  for (TurnRecord& undone : turns_) {
    undone.undone = true;
    host_.turns.save(undone);
  }
  if (!report.restored.empty()) {
    host_.turns.add_note(owner_.id(), fmt::format("The user undid the changes of \"{}\". These files are again as they "
                                                  "were before it: {}. Read them anew before you rely on them.",
                                                  turn().title, name_files(report.restored, files_in_a_note)));
  }
  return report;
}

RestoreReport restore_checkpoint(const Session& session, const Checkpoint& target, const RestorePlan& plan) {
  close_abandoned_turns(session);
  TurnLog& log = session.host().turns;
  const std::unique_lock lock(log.gate());
  require_no_turn_in(session.id(), session);
  RestoreReport report = apply_as_turn(session, plan, turn_kind::restore, "to " + target.id);
  std::set<std::string> affected;
  for (const TurnRecord& turn : log.finished()) {
    const bool by_agent = turn.kind == turn_kind::chat || turn.kind == turn_kind::tool;
    if (by_agent && turn.ended_at >= target.created_at && turn.shares_files_with(session.scope())) {
      affected.insert(turn.session.id);
    }
  }
  for (const std::string& id : affected) {
    log.add_note(id, fmt::format("The user restored an earlier state of these files: {}. Read them anew before you "
                                 "rely on them.",
                                 name_files(report.restored, files_in_a_note)));
  }
  return report;
}

std::string describe(const TurnRecord& turn) {
  const bool by_session = turn.kind != turn_kind::restore && turn.kind != turn_kind::undo;
  return fmt::format("turn {} ({} \"{}\"{}, {})", turn.id, turn.kind, turn.title,
                     by_session ? ", session " + turn.session.id : "",
                     turn.after.empty() ? "still running" : time_ago(turn.ended_at));
}

}  // namespace banyan
