#include "turn/undo.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/shell.h"
#include "turn/turn.h"
#include "turn/turn_stretches.h"

namespace banyan {
namespace {

constexpr std::size_t files_in_a_note = 50;

bool has_steps_in(const RestorePlan& plan, const CapturedRoot& root) {
  return std::ranges::find(plan.steps, root.path, &FileChange::root_path) != plan.steps.end();
}

/// A long run that has changed nothing since its last burst, or whose agent waits for a prompt.
bool rests_between_bursts(const SessionScope& asking, const TurnRecord& running) {
  if (running.kind == TurnKind::between) return true;
  if (running.kind != TurnKind::run || running.series == running.id) return false;
  const SessionScope owner(asking.host(), running.session, asking.caller());
  return stretches_until(asking.host().checkpoints, running, CapturedScope(owner).capture()).empty();
}

/// Says what carrying out a plan does to the records of turns, given the paths that it had to skip.
using Effects = std::function<std::vector<UndoEffect>(const std::vector<SkippedPath>& skipped)>;

PutBack apply_as_turn(const SessionScope& session, const RestorePlan& plan, TurnKind kind, const std::string& title,
                      const Effects& effects = {}) {
  Checkpoints& checkpoints = session.host().checkpoints;
  TurnLog& log = session.host().turns;
  const auto expected = effects ? effects({}) : std::vector<UndoEffect>();
  Turn turn(session, {kind, title});
  PutBack done;
  try {
    // With the journal, so that an undo which the next daemon completes counts as one.
    done.report = checkpoints.apply(plan, CapturedScope(session).origin({Occasion::before, kind}, title),
                                    [&] { log.record_undo(turn.id(), expected); });
  } catch (const std::exception&) {
    log.take_back_effects(turn.id());
    throw;
  }
  if (effects && !done.report.skipped.empty()) {
    log.take_back_effects(turn.id());
    log.record_undo(turn.id(), effects(done.report.skipped));
  }
  // The turn's own first checkpoint is the later of the two, and so the better unless it lacks a copy.
  if (plan.holds_oversized) turn.begin_at(done.report.previous.id);
  const Checkpoint first = checkpoints.get(turn.first_checkpoint());
  ChangeSummary summary = turn.finish();
  done.turn = summary.turn;
  if (done.turn != 0 && !plan.holds_oversized) checkpoints.remove({std::exchange(done.report.previous, first).id});
  if (summary.after.empty()) done.notices = std::move(summary.notices);
  return done;
}

std::string name_for_agent(const SessionScope& session, const RestoreReport& report) {
  return name_changes(shown_to_agent(session, report.restored), report.git, files_in_a_note);
}

/// The inverse of `Scope::label`; empty if no root has that name.
fs::path labelled_path(const Scope& scope, std::string_view label) {
  if (label.starts_with('/')) return label;
  const std::size_t colon = label.find(':');
  const Root* root = scope.find(label.substr(0, colon));
  return root != nullptr ? normal_path(root->path / label.substr(colon + 1)) : fs::path();
}

/// Those of the paths that lie at or above a file or a repository that the turn changed.
std::set<fs::path> paths_over(const Checkpoints& checkpoints, const TurnRecord& turn, const std::set<fs::path>& paths) {
  std::set<fs::path> found;
  const auto look_above = [&](fs::path path) {
    for (; path.has_relative_path(); path = path.parent_path()) {
      if (paths.contains(path)) found.insert(path);
    }
  };
  const auto stretches = stretches_of(checkpoints, {turn});
  for (const FileChange& change : changes_in(checkpoints, stretches)) look_above(change.absolute());
  for (const GitChange& change : git_changes_in(checkpoints, stretches)) look_above(change.place / ".git");
  return found;
}

}  // namespace

void require_no_turn_in(const std::string& session, const SessionScope& asking) {
  for (const TurnRecord& running : asking.host().turns.running()) {
    if (running.session.id != session || rests_between_bursts(asking, running)) continue;
    throw Error(ErrorKind::refused, fmt::format("session {} is in the middle of a turn", session),
                fmt::format("Wait for it, or end it with `banyan session stop {}`.", session));
  }
}

Undo::Undo(const SessionScope& asking, std::vector<TurnRecord> bursts)
    : host_(asking.host()),
      turns_(std::move(bursts)),
      stretches_(stretches_of(host_.checkpoints, turns_)),
      owner_(host_, standing_part_of(turn().session), asking.caller()) {}

SessionRecord Undo::standing_part_of(SessionRecord record) {
  vanished_ = take_vanished_roots(record.scope);
  if (record.scope.roots.empty()) {
    throw Error(ErrorKind::refused, fmt::format("the directories of turn {} have gone", turn().id),
                fmt::format("Make {} again, and repeat this.", turn().session.scope.roots.front().path.string()));
  }
  return record;
}

void Undo::require_idle() const { require_no_turn_in(owner_.id(), owner_); }

std::vector<fs::path> Undo::open_paths() const {
  std::vector<fs::path> paths;
  for (const TurnRecord& burst : turns_) {
    if (burst.undo.remainder.empty()) return {};
    for (const std::string& label : burst.undo.remainder) paths.push_back(labelled_path(burst.session.scope, label));
  }
  return paths;
}

std::optional<std::string> Undo::start_of_dropped_bursts() const {
  if (host_.turns.find(turn().series)) return std::nullopt;
  const auto kept = host_.turns.of_series(turn().series);
  const Timestamp oldest_kept = host_.checkpoints.get(kept.empty() ? start() : kept.back().before).created_at;
  for (const Checkpoint& checkpoint : host_.checkpoints.list({.session = owner_.id()})) {
    if (checkpoint.created_at < oldest_kept && checkpoint.origin.reason.is(Occasion::before, turn().kind))
      return checkpoint.id;
  }
  return "";
}

std::vector<TurnOverlap> Undo::overlaps() const {
  const Checkpoints& checkpoints = host_.checkpoints;
  auto others = host_.turns.running();
  for (const std::int64_t id : host_.turns.ids_in(owner_.scope(), turns_.back().started_at)) {
    if (auto other = host_.turns.find(id)) others.push_back(std::move(*other));
  }
  std::vector<TurnOverlap> overlaps;
  for (TurnRecord& other : others) {
    const bool open = other.after.empty();
    const bool is_own = std::ranges::count(turns_, other.series, &TurnRecord::series) > 0;
    if (is_own || !other.shares_files_with(owner_.scope())) continue;
    std::vector<TurnRecord> at_same_time;
    std::ranges::copy_if(turns_, std::back_inserter(at_same_time), [&](const TurnRecord& burst) {
      return other.started_at < burst.ended_at && (open || other.ended_at > burst.started_at);
    });
    if (at_same_time.empty()) continue;
    std::set<fs::path> theirs;
    for (const FileChange& change :
         changes_in(checkpoints, open ? stretches_until(checkpoints, other, checkpoints.get(turn().after))
                                      : stretches_of(checkpoints, {other}))) {
      theirs.insert(change.absolute());
    }
    auto files = changes_in(checkpoints, stretches_of(checkpoints, at_same_time));
    std::erase_if(files, [&](const FileChange& change) { return !theirs.contains(change.absolute()); });
    // A run that paused for this turn may still have written during it.
    const bool paused = other.kind == TurnKind::run && !other.gaps.empty();
    if (!files.empty() || paused) overlaps.push_back({std::move(other), std::move(files)});
  }
  return overlaps;
}

RestorePlan Undo::plan(PathSelection selection) const {
  if (stretches_.empty()) return {};
  selection.only = open_paths();
  RestorePlan plan = host_.checkpoints.plan_revert(CapturedScope(owner_, vanished_).source(), stretches_, selection);
  for (const CapturedRoot& root : vanished_) {
    if (!has_steps_in(plan, root)) continue;
    plan.notices.push_back(fmt::format("{} is missing, and is made anew at {}.", root.name, root.path.string()));
  }
  note_what_is_ignored(plan, selection);
  const auto changed = std::ranges::find(plan.skipped, SkipCause::changed_since, &SkippedPath::kind);
  if (changed != plan.skipped.end()) {
    plan.notices.push_back(fmt::format("To discard a later change too, run `banyan checkpoint restore {} {}`.", start(),
                                       shell_word(changed->label)));
  }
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
  for (const auto& [before, after] : stretches_) {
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

std::vector<UndoEffect> Undo::effects_of_leaving(const std::vector<fs::path>& left) const {
  const PathSelection was_open{open_paths()};
  std::set<fs::path> stays_open;
  for (const fs::path& path : left) {
    if (was_open.holds(path)) {
      stays_open.insert(path);
      continue;
    }
    std::ranges::copy_if(was_open.only, std::inserter(stays_open, stays_open.end()),
                         [&](const fs::path& open) { return is_within(open, path); });
  }
  std::vector<UndoEffect> effects;
  for (const TurnRecord& burst : turns_) {
    UndoState after;
    if (!stays_open.empty()) {
      for (const fs::path& path : paths_over(host_.checkpoints, burst, stays_open)) {
        after.remainder.push_back(burst.session.scope.label(path));
      }
    }
    after.undone = after.remainder.empty();
    effects.push_back({burst.id, burst.undo, std::move(after)});
  }
  // Taking back an undo gives its turns the states that it found. If that is in doubt they are open as a whole, which
  // is safe, since a plan passes what is back already.
  const bool completely = effects.front().after.undone;
  for (const UndoEffect& earlier : host_.turns.effects_of(turn().id)) {
    const auto concerned = host_.turns.find(earlier.turn);
    if (!concerned) continue;
    const bool exact = completely && concerned->undo == earlier.after;
    effects.push_back({earlier.turn, concerned->undo, exact ? earlier.before : UndoState()});
  }
  return effects;
}

void Undo::tell_agents(const RestoreReport& report, const std::vector<TurnOverlap>& overlapping) {
  std::set<std::string> sessions{owner_.id()};
  for (const TurnOverlap& overlap : overlapping) {
    if (!overlap.files.empty()) sessions.insert(overlap.turn.session.id);
  }
  const std::string event = turn().kind == TurnKind::undo ? "took back an undo" : "undid the changes";
  for (const std::string& session : sessions) {
    host_.turns.add_note(session, fmt::format("The user {} of \"{}\". These are again as they were before it: {}. "
                                              "Read them anew before you rely on them.",
                                              event, turn().title, name_for_agent(owner_, report)));
  }
}

PutBack Undo::apply(const RestorePlan& plan, const PathSelection& selection) {
  const auto lock = host_.turns.undoing().lock(turn().session.scope.writable_paths(), RootLocks::Use::alone);
  require_idle();
  const auto stored = host_.turns.find(turn().id);
  if (!stored || stored->undo != turn().undo || stored->after != turn().after) {
    throw Error(ErrorKind::refused, fmt::format("turn {} was undone, continued or pruned meanwhile", turn().id),
                "Nothing was changed. Run `banyan undo` again.");
  }
  for (const CapturedRoot& root : vanished_) {
    if (has_steps_in(plan, root)) fs::create_directories(root.path);
  }
  const auto overlapping = overlaps();
  const Effects effects = [&](const std::vector<SkippedPath>& skipped_late) {
    std::vector<fs::path> left = selection.except;
    if (!selection.git) {
      for (const GitChange& change : git_changes_in(host_.checkpoints, stretches_))
        left.push_back(change.place / ".git");
    }
    for (const auto& skipped : {plan.skipped, skipped_late}) {
      for (const SkippedPath& path : skipped) left.push_back(labelled_path(turn().session.scope, path.label));
    }
    return effects_of_leaving(left);
  };
  if (plan.empty()) {
    host_.turns.record_undo(0, effects({}));
    return {};
  }
  PutBack done = apply_as_turn(owner_, plan, TurnKind::undo, turn().title, effects);
  try {
    if (done.turn != 0) tell_agents(done.report, overlapping);
  } catch (const Error& cause) {
    throw Error(ErrorKind::failed, fmt::format("the files were restored, but that was not recorded: {}", cause.what()),
                fmt::format("The checkpoint {} holds them as they were before.", done.report.previous.id));
  }
  return done;
}

PutBack restore_checkpoint(const SessionScope& session, const Checkpoint& target, const RestorePlan& plan) {
  TurnLog& log = session.host().turns;
  require_no_turn_in(session.id(), session);
  PutBack done = apply_as_turn(session, plan, TurnKind::restore, "to " + target.id);
  std::set<std::string> affected;
  for (const std::int64_t id : log.ids_in(session.scope(), target.created_at)) {
    const auto turn = log.find(id);
    if (turn && turn->kind != TurnKind::run && !is_operation(turn->kind)) affected.insert(turn->session.id);
  }
  for (const std::string& id : affected) {
    log.add_note(id, fmt::format("The user restored an earlier state of these: {}. Read them anew before you "
                                 "rely on them.",
                                 name_for_agent(session, done.report)));
  }
  return done;
}

std::string describe(const TurnRecord& turn) {
  return fmt::format("turn {} ({} \"{}\"{}, {})", turn.id, word_of(turn.kind), turn.title,
                     is_operation(turn.kind) ? "" : ", session " + turn.session.id,
                     turn.after.empty() ? "still running" : time_ago(turn.ended_at));
}

}  // namespace banyan
