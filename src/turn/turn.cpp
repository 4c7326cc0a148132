#include "turn/turn.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/scope_exit.h"
#include "base/text.h"
#include "checkpoint/others_work.h"
#include "session/git_runs.h"
#include "session/in_direction.h"
#include "store/database.h"
#include "turn/captured_scope.h"
#include "turn/open_turn.h"
#include "turn/turn_lineage.h"
#include "turn/turn_stretches.h"
#include "turn/unheld.h"

namespace banyan {
namespace {

constexpr std::size_t most_traced_ignored_files = 20;

/// For the checkpoint that is about to end a turn.
void mark_others_work(const SessionScope& session, const CapturedScope& files, const TurnRecord& turn,
                      Checkpoint& end) {
  // A file's time is that of the kernel's last tick.
  constexpr Timestamp tick_ms = 12;
  Checkpoints& checkpoints = session.host().checkpoints;
  if (is_operation(turn.kind) || turn.kind == TurnKind::tool || checkpoints.get(turn.before).git_trees == end.git_trees)
    return;
  const auto runs = git_runs_of(session);
  if (!runs) return;
  const OwnTime is_own_time = [&](Timestamp from, Timestamp to) {
    return std::ranges::any_of(*runs,
                               [&](const GitRun& run) { return run.started - tick_ms <= to && from <= run.ended; });
  };
  for (const Transition& stretch : stretches_until(checkpoints, turn, end)) {
    find_others_work(checkpoints.objects(), files.source(), stretch, is_own_time, end.others);
  }
}

/// Stores the end of a turn at a saved checkpoint.
void close_turn(SessionHost& host, TurnRecord& turn, const Checkpoint& after) {
  turn.after = after.id;
  turn.ended_at = now();
  const auto stretches = stretches_of(host.checkpoints, {turn});
  auto changes = changes_in(host.checkpoints, stretches);
  turn.changed_git.clear();
  // What one stretch changes, the next may take back.
  for (const GitChange& change :
       stretches.size() == 1 ? host.checkpoints.git_changes(stretches[0].from, stretches[0].to, GitDetail::outline)
                             : git_changes_in(host.checkpoints, stretches)) {
    if (const CapturedRoot* root = after.root_around(change.place)) {
      turn.changed_git.insert(root->path);
      continue;
    }
    for (const CapturedRoot& root : after.roots) {
      if (is_within(root.path, change.place)) turn.changed_git.insert(root.path);
    }
  }
  turn.changed.clear();
  for (const FileChange& change : changes) ++turn.changed[change.root_path];
  // Logs and outputs must not use up what lineage traces of a turn.
  const auto ignored = std::ranges::stable_partition(changes, std::logical_not(), &FileChange::ignored);
  changes.resize(changes.size() - ignored.size() + std::min(ignored.size(), most_traced_ignored_files));
  const auto record_changes = prepare_turn_lineage(host, turn, changes);
  host.database.transaction([&] {
    host.turns.save(turn);
    record_changes();
  });
}

}  // namespace

CheckpointFailure::CheckpointFailure(const std::exception& cause)
    : Error(ErrorKind::failed, fmt::format("no checkpoint could be taken, so nothing was started: {}", cause.what()),
            hint_of(cause)) {}

Turn::Turn(const SessionScope& session, const TurnStart& start)
    : session_(session), log_(session.host().turns), is_operation_(is_operation(start.kind)) {
  const bool is_guarded = !is_operation_ && session.record().sandboxed;
  // Files are never put back without a copy of what they replace.
  const bool puts_back = start.kind == TurnKind::undo || start.kind == TurnKind::restore;
  if (!puts_back && !log_.checkpoints_enabled(session.id())) {
    notices_ =
        unseen({fmt::format("Checkpoints are disabled in this session, so its changes cannot be undone. "
                            "`banyan checkpoint enable -s {}` ends that.",
                            session.id())});
    if (is_guarded) guard_.emplace(session_, start.kind);
    return;
  }
  try {
    for (const std::string& failure : close_abandoned_turns(session_)) notices_.push_back("warning: " + failure);
    if (is_guarded) guard_.emplace(session_, start.kind);
    const auto lock = log_.pass_gate(session_.scope());
    open_ = OpenTurn::begin(session_, start.kind, [&] { return begin(start); });
  } catch (const std::exception& cause) {
    throw CheckpointFailure(cause);
  }
}

TurnRecord Turn::begin(const TurnStart& start) {
  Checkpoints& checkpoints = session_.host().checkpoints;
  const CapturedScope files(session_);
  Checkpoint present = files.capture();
  std::ranges::move(files.gaps(present), std::back_inserter(notices_));
  if (std::string notice = protection_notice(session_); !notice.empty()) notices_.push_back(std::move(notice));

  TurnRecord turn{.kind = start.kind, .title = turn_title(start.title)};
  turn.session = session_.record();
  turn.direction = turn.session.direction_id;
  turn.unsure = start.kind == TurnKind::between;
  const auto earlier = log_.find(start.follows);
  const bool adjoins = earlier && !earlier->after.empty() && earlier->undo == UndoState() &&
                       checkpoints.same_state(checkpoints.get(earlier->after), present);
  if (adjoins && start.joins) {
    turn = *earlier;
    superseded_ = std::exchange(turn.after, {});
  } else {
    turn.series = earlier ? earlier->series : 0;
    turn.before = adjoins ? earlier->after
                          : checkpoints.save(present, files.origin({Occasion::before, turn.kind}, turn.title)).id;
    turn.started_at = now();
  }
  notices_ = unseen(std::move(notices_));
  std::ranges::move(checkpoints.take_recovery_notices(), std::back_inserter(notices_));
  log_.save_running(turn);
  id_ = turn.id;
  first_ = turn.before;
  return turn;
}

void Turn::split() {
  if (id_ == 0 || finished_) return;
  Checkpoints& checkpoints = session_.host().checkpoints;
  const auto lock = log_.pass_gate(session_.scope());
  open_->update([&](TurnRecord& turn, Checkpoint present) {
    if (stretches_until(checkpoints, turn, present).empty()) return;
    if (guard_) {
      turn.unsure = true;
      guard_->review(turn, present);
      guard_->begin_anew();
    }
    const CapturedScope files(session_);
    mark_others_work(session_, files, turn, present);
    present = checkpoints.save(std::move(present), files.origin({Occasion::settled}, turn.title));
    turn.unsure = was_split_ = true;
    TurnRecord next = turn;
    next.id = 0;
    next.before = present.id;
    next.gaps.clear();
    next.started_at = now();
    // The next one first: were the daemon to die in between, later changes would otherwise belong to no turn.
    log_.save_running(next);
    id_ = next.id;
    TurnRecord burst = std::exchange(turn, std::move(next));
    const ScopeExit release([&] { log_.release(burst.id); });
    close_turn(session_.host(), burst, present);
  });
}

void Turn::begin_at(const std::string& checkpoint) {
  open_->update([&](TurnRecord& turn, const Checkpoint& /*present*/) {
    turn.before = checkpoint;
    log_.save(turn);
  });
  session_.host().checkpoints.remove({std::exchange(first_, checkpoint)});
}

void Turn::mark_unsure() {
  is_unsure_ = true;
  if (open_) open_->mark_unsure();
}

ChangeSummary Turn::finish() noexcept {
  if (std::exchange(finished_, true)) return {};
  std::vector<std::string> about_refs;
  if (!is_operation_) about_refs = unseen(git_notices(session_));
  ChangeSummary summary = id_ == 0 ? ChangeSummary() : try_to_end();
  std::ranges::move(about_refs, std::back_inserter(summary.notices));
  if (!guard_) return summary;
  if (!guard_->has_reviewed()) guard_->review_without_checkpoints(is_unsure_);
  std::ranges::move(guard_->take_notices(), std::back_inserter(summary.notices));
  return summary;
}

ChangeSummary Turn::try_to_end() {
  const ScopeExit release([&] {
    open_->end();
    log_.release(id_);
  });
  try {
    return end();
  } catch (const std::exception& cause) {
    return {.turn = id_,
            .before = first_,
            .notices = {fmt::format("warning: no checkpoint could be taken after this turn: {}. The one from before "
                                    "it, {}, is safe, and `banyan undo` tries again.",
                                    cause.what(), first_)}};
  }
}

ChangeSummary Turn::end() {
  Checkpoints& checkpoints = session_.host().checkpoints;
  const auto lock = log_.pass_gate(session_.scope());
  const CapturedScope files(session_);
  ChangeSummary summary;
  open_->update([&](TurnRecord& turn, Checkpoint after) {
    // First, so that the turn ends without what is set aside.
    if (guard_) guard_->review(turn, after);
    const Checkpoint before = checkpoints.get(turn.before);
    // Most commands of an agent only read, and would crowd out the checkpoints that matter.
    const bool needs_changes =
        is_operation_ || turn.kind == TurnKind::between || (turn.kind == TurnKind::tool && superseded_.empty());
    if (needs_changes && turn.gaps.empty() && checkpoints.same_state(before, after)) {
      log_.remove(std::exchange(turn.id, 0));
      if (before.origin.reason.is(Occasion::before, turn.kind)) checkpoints.remove({before.id});
      return;
    }
    mark_others_work(session_, files, turn, after);
    after = checkpoints.save(std::move(after), files.origin({Occasion::after, turn.kind}, turn.title));
    close_turn(session_.host(), turn, after);
    if (!superseded_.empty()) checkpoints.remove({superseded_});
    summary = summary_of(turn, files);
    std::ranges::move(unseen(files.gaps(after)), std::back_inserter(summary.notices));
  });
  return summary;
}

/// A long run is summed up whole, as far as its bursts still stand.
ChangeSummary Turn::summary_of(const TurnRecord& turn, const CapturedScope& files) const {
  if (turn.kind == TurnKind::between) return {};
  // A merge has a report of its own.
  if (turn.kind == TurnKind::merge || turn.kind == TurnKind::sync) return {.turn = turn.id};
  return summarize_turns(session_, files, was_split_ ? log_.of_series(turn.series) : std::vector{turn});
}

ChangeSummary summarize_turns(const SessionScope& session, const CapturedScope& files, std::vector<TurnRecord> bursts) {
  const Checkpoints& checkpoints = session.host().checkpoints;
  const TurnRecord turn = bursts.at(0);
  ChangeSummary summary{.turn = turn.id, .before = bursts.back().before, .after = turn.after};
  std::erase_if(bursts, [](const TurnRecord& burst) { return burst.undo.undone; });
  const auto stretches = stretches_of(checkpoints, bursts);
  summary.files = changes_in(checkpoints, stretches);
  // Nobody reads the commits of an operation or a tool call from here, and listing them takes a git.
  const bool lists_commits = !is_operation(turn.kind) && turn.kind != TurnKind::tool;
  summary.git = git_changes_in(checkpoints, stretches, lists_commits ? &files.source() : nullptr);
  if (std::string others = describe_gaps(checkpoints, bursts, turn.kind == TurnKind::tool ? &session : nullptr);
      !others.empty()) {
    summary.notices.push_back(std::move(others));
  }
  std::vector<std::string> gone;
  for (const auto& [before, after] : stretches) {
    std::ranges::move(checkpoints.ignored_only_in(before, after), std::back_inserter(gone));
  }
  if (!gone.empty()) {
    summary.notices.push_back(
        fmt::format("Deleted or moved, and not covered by checkpoints: {}. The setting checkpoints.rebuildable says "
                    "which folders are left out.",
                    name_some(gone)));
  }
  return summary;
}

std::vector<std::string> Turn::unseen(std::vector<std::string> notices) {
  std::erase_if(notices, [&](const std::string& notice) { return !session_.first_mention(notice); });
  return notices;
}

std::vector<std::string> close_abandoned_turns(const SessionScope& session) {
  SessionHost& host = session.host();
  std::set<std::int64_t> concerned;
  std::vector<fs::path> roots;
  for (const TurnRecord& turn : host.turns.abandoned()) {
    if (!turn.shares_files_with(session.scope())) continue;
    concerned.insert(turn.id);
    std::ranges::move(turn.session.scope.writable_paths(), std::back_inserter(roots));
  }
  if (concerned.empty()) return {};

  std::vector<std::string> failures;
  const auto lock = host.turns.gate().lock(std::move(roots));
  for (TurnRecord& turn : host.turns.abandoned()) {
    if (!concerned.contains(turn.id)) continue;
    SessionRecord standing = turn.session;
    auto vanished = take_vanished_roots(standing.scope);
    if (standing.scope.roots.empty()) continue;
    turn.cut_off = true;
    const SessionScope owner(host, std::move(standing), session.caller());
    try {
      close_turn(host, turn,
                 CapturedScope(owner, std::move(vanished)).create({Occasion::after, turn.kind}, turn.title));
      if (turn.kind == TurnKind::undo && !turn.has_changes()) host.turns.take_back_effects(turn.id);
    } catch (const Error& cause) {
      failures.push_back(fmt::format("turn {}, which began at the checkpoint {}, still lacks its last one: {}", turn.id,
                                     turn.before, cause.what()));
    }
  }
  return failures;
}

void resume_cut_off_run(const SessionScope& session, std::int64_t first_turn) {
  TurnLog& log = session.host().turns;
  const auto lock = log.gate().lock(session.scope().writable_paths());
  const auto of_run = [&](const TurnRecord& turn) {
    return turn.series == first_turn && turn.session.id == session.id();
  };
  auto bursts = log.of_series(first_turn);
  const auto last = std::ranges::find_if(bursts, of_run);
  if (last == bursts.end() || !last->cut_off || std::ranges::any_of(log.abandoned(), of_run)) return;
  if (last->undo != UndoState()) {
    // What the run did after the undo is a burst of its own.
    const TurnRecord latest = log.find(log.ids_of_session(session.id()).front()).value();
    last->id = 0;
    last->before = latest.after;
    last->gaps.clear();
    last->started_at = latest.ended_at;
    last->undo = {};
  }
  last->after.clear();
  log.save(*last);
}

std::string turn_title(std::string_view text) {
  text = trim(text);
  const std::string_view start = utf8_prefix(text.substr(0, text.find_first_of("\r\n")), 60);
  return fmt::format("{}{}", start, start.size() < text.size() ? "…" : "");
}

}  // namespace banyan
