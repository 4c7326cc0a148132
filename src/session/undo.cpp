#include "session/undo.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "session/turn.h"
#include "workspace/workspace.h"

namespace banyan {
namespace {

constexpr std::size_t files_in_a_note = 50;

bool can_be_undone(const TurnRecord& turn) {
  return !turn.undone && !turn.changed.empty() && turn.kind != turn_kind::undo;
}

bool changed_a_root_of(const TurnRecord& turn, const Scope& scope) {
  return std::ranges::any_of(turn.changed, [&](const auto& root) {
    // A root that the turn deleted is in nobody's scope any more.
    return writes_root_at(scope, root.first) ||
           (turn.cut_off && !directory_stands(root.first) && turn.shares_files_with(scope));
  });
}

/// For a turn whose own roots lie around or inside the session's.
bool changed_files_in(const TurnRecord& turn, const Session& session) {
  PathSelection inside_its_roots;
  for (const Root& root : session.scope().roots) {
    for (const auto& [path, count] : turn.changed) {
      if (root.writable && is_within(path, root.path)) return true;
      if (root.writable && is_within(root.path, path)) inside_its_roots.only.push_back(root.path);
    }
  }
  const Checkpoints& checkpoints = session.host().checkpoints;
  return !inside_its_roots.only.empty() &&
         !checkpoints.diff(checkpoints.get(turn.before), checkpoints.get(turn.after), inside_its_roots).empty();
}

/// Such a turn may be another workspace's, or be the one that is meant, after a forgotten `-w`.
Error ran_in_other_roots(const TurnRecord& turn, const TurnRecord* earlier) {
  const Scope& theirs = turn.session.scope;
  return {
      ErrorKind::refused,
      fmt::format("the latest changes here are from {}, which had other roots: {} at {}", describe(turn),
                  theirs.names(), theirs.roots.front().path.string()),
      fmt::format("Nothing was changed. To take it back, add `--turn {}`.{}", turn.id,
                  earlier != nullptr ? fmt::format(" `--turn {}` is the latest with these roots.", earlier->id) : "")};
}

bool has_steps_in(const RestorePlan& plan, const CapturedRoot& root) {
  return std::ranges::find(plan.steps, root.path, &FileChange::root_path) != plan.steps.end();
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
    : host_(asking.host()),
      turns_(choose_turns(asking, request)),
      owner_(host_, standing_part_of(turn().session), asking.caller()) {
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
  const auto has_these_roots = [&](const TurnRecord& turn) { return changed_a_root_of(turn, asking.scope()); };
  const auto latest = std::ranges::find_if(turns, [&](const TurnRecord& turn) {
    if (request.turn != 0 && turn.id != request.turn) return false;
    return request.own_turns ? turn.session.id == asking.id() : has_these_roots(turn) || changed_files_in(turn, asking);
  });
  if (latest == turns.end()) {
    const std::string place = request.own_turns ? "of session " + asking.id() : "in " + asking.scope().names();
    throw Error(ErrorKind::not_found,
                request.turn != 0
                    ? fmt::format("there is no turn {} {} that is left to undo", request.turn, place)
                    : fmt::format("there is nothing to undo: no finished turn {} has changes left", place),
                "`banyan checkpoint list` shows what can be restored.");
  }
  if (request.turn == 0 && !request.own_turns && !has_these_roots(*latest)) {
    const auto earlier = std::find_if(latest, turns.end(), has_these_roots);
    throw ran_in_other_roots(*latest, earlier != turns.end() ? &*earlier : nullptr);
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

SessionRecord Undo::standing_part_of(SessionRecord record) {
  vanished_ = take_vanished_roots(record.scope);
  if (record.scope.roots.empty()) {
    throw Error(ErrorKind::refused, fmt::format("the directories of turn {} have gone", turn().id),
                fmt::format("Make {} again, and repeat this.", turn().session.scope.roots.front().path.string()));
  }
  return record;
}

void Undo::require_idle() const { require_no_turn_in(owner_.id(), owner_); }

std::vector<Transition> Undo::stretches() const {
  std::vector<Transition> stretches;
  for (const TurnRecord& burst : turns_) {
    if (stretches.empty() || stretches.back().from.id != burst.after) {
      stretches.push_back({.to = host_.checkpoints.get(burst.after)});
    }
    stretches.back().from = host_.checkpoints.get(burst.before);
  }
  return stretches;
}

std::optional<std::string> Undo::start_of_dropped_bursts() const {
  if (host_.turns.find(turn().series)) return std::nullopt;
  Timestamp oldest_kept = turn().started_at;
  for (const TurnRecord& burst : host_.turns.finished()) {
    if (burst.series == turn().series) oldest_kept = host_.checkpoints.get(burst.before).created_at;
  }
  for (const Checkpoint& checkpoint : host_.checkpoints.list({.session = owner_.id()})) {
    if (checkpoint.created_at < oldest_kept && checkpoint.origin.reason == "before " + turn().kind)
      return checkpoint.id;
  }
  return "";
}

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
    if (other.kind == turn_kind::undo && other.session.id == owner_.id()) continue;
    const auto at_same_time = [&](const TurnRecord& burst) {
      return other.started_at < burst.ended_at && (open || other.ended_at > burst.started_at);
    };
    if (std::ranges::none_of(turns_, at_same_time)) continue;
    std::set<fs::path> theirs;
    for (const FileChange& change : changes_of(other.before, open ? turn().after : other.after)) {
      theirs.insert(change.absolute());
    }
    std::vector<FileChange> files;
    for (const TurnRecord& burst : turns_) {
      if (!at_same_time(burst)) continue;
      for (FileChange& change : changes_of(burst.before, burst.after)) {
        if (theirs.erase(change.absolute()) > 0) files.push_back(std::move(change));
      }
    }
    overlaps.push_back({std::move(other), std::move(files)});
  }
  return overlaps;
}

RestorePlan Undo::plan(const PathSelection& selection) const {
  RestorePlan plan = host_.checkpoints.plan_revert(CapturedScope(owner_, vanished_).source(), stretches(), selection);
  for (const CapturedRoot& root : vanished_) {
    if (!has_steps_in(plan, root)) continue;
    plan.notices.push_back(fmt::format("{} is missing, and is made anew at {}.", root.name, root.path.string()));
  }
  note_what_is_ignored(plan, selection);
  return plan;
}

void Undo::note_what_is_ignored(RestorePlan& plan, const PathSelection& selection) const {
  const auto collect = [&](const Checkpoint& holder, const Checkpoint& other, std::vector<std::string>& labels) {
    for (std::string& label : host_.checkpoints.ignored_only_in(holder, other, selection)) {
      if (std::ranges::find(labels, label) == labels.end()) labels.push_back(std::move(label));
    }
  };
  std::vector<std::string> gone;
  std::vector<std::string> made;
  for (const auto& [before, after] : stretches()) {
    collect(before, after, gone);
    collect(after, before, made);
  }
  if (!gone.empty()) {
    const bool deletes = std::ranges::any_of(plan.steps, [](const FileChange& step) { return !step.after.exists(); });
    plan.notices.push_back(fmt::format(
        "warning: not brought back, since checkpoints do not cover them: {}.{}", name_some(gone),
        deletes ? " If the turn only moved one, the undo deletes it from its new place unless you leave that out."
                : ""));
  }
  if (!made.empty()) {
    plan.notices.push_back(fmt::format("Not removed, since checkpoints do not cover them: {}.", name_some(made)));
  }
}

void Undo::tell_agents(const RestoreReport& report, const std::vector<TurnOverlap>& overlapping) {
  std::set<std::string> sessions{owner_.id()};
  for (const TurnOverlap& overlap : overlapping) {
    if (!overlap.files.empty()) sessions.insert(overlap.turn.session.id);
  }
  for (const std::string& session : sessions) {
    host_.turns.add_note(session,
                         fmt::format("The user undid the changes of \"{}\". These files are again as they were "
                                     "before it: {}. Read them anew before you rely on them.",
                                     turn().title, name_files(report.restored, files_in_a_note)));
  }
}

RestoreReport Undo::apply(const RestorePlan& plan) {
  const std::unique_lock lock(host_.turns.gate());
  require_idle();
  if (const auto stored = host_.turns.find(turn().id); !stored || stored->undone || stored->after != turn().after) {
    throw Error(ErrorKind::refused, fmt::format("turn {} was undone, continued or pruned meanwhile", turn().id),
                "Nothing was changed. Run `banyan undo` again.");
  }
  for (const CapturedRoot& root : vanished_) {
    if (has_steps_in(plan, root)) fs::create_directories(root.path);
  }
  const auto overlapping = overlaps();
  RestoreReport report;
  if (!plan.steps.empty()) report = apply_as_turn(owner_, plan, turn_kind::undo, turn().title);
  for (TurnRecord& undone : turns_) {
    undone.undone = true;
    host_.turns.save(undone);
  }
  if (!report.restored.empty()) tell_agents(report, overlapping);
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
