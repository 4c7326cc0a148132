#include "turn/open_turn.h"

#include <algorithm>
#include <ranges>

#include "base/scope_exit.h"
#include "turn/captured_scope.h"

namespace banyan {
namespace {

/// `later` in these roots and their repositories, and `earlier` in the others, for which the turn never paused.
Checkpoint with_roots_of(const Checkpoint& earlier, Checkpoint later, const std::set<fs::path>& roots) {
  if (roots.size() == later.roots.size()) return later;
  for (CapturedRoot& root : later.roots) {
    const CapturedRoot* was = earlier.root_at(root.path);
    if (was != nullptr && !roots.contains(root.path)) root = *was;
  }
  const auto is_apart = [&](const CapturedRepository& repository) {
    return std::ranges::none_of(roots, [&](const fs::path& root) { return paths_overlap(repository.place, root); });
  };
  std::erase_if(later.repositories, is_apart);
  const auto is_unused = [&](const auto& tree) {
    return std::ranges::none_of(later.repositories, [&](const CapturedRepository& repository) {
      return is_within(repository.git_dir, tree.first) || is_within(repository.common_dir, tree.first) ||
             is_within(repository.private_dir, tree.first);
    });
  };
  std::erase_if(later.git_trees, is_unused);
  std::ranges::copy_if(earlier.git_trees, std::inserter(later.git_trees, later.git_trees.end()), is_unused);
  std::ranges::copy_if(earlier.repositories, std::back_inserter(later.repositories), is_apart);
  return later;
}

}  // namespace

void RunningTools::started(const std::string& id) {
  const std::lock_guard lock(mutex_);
  running_.insert(id);
  ++starts_;
}

void RunningTools::stopped(const std::string& id) {
  const std::lock_guard lock(mutex_);
  // One that is first heard of as it ends has run all the same.
  if (running_.erase(id) == 0) ++starts_;
}

std::optional<std::uint64_t> RunningTools::rest() const {
  const std::lock_guard lock(mutex_);
  return running_.empty() ? std::optional(starts_) : std::nullopt;
}

OpenTurn::OpenTurn(const SessionScope& session, TurnKind kind)
    : session_(session), host_(session.host()), kind_(kind) {}

std::shared_ptr<OpenTurn> OpenTurn::begin(const SessionScope& session, TurnKind kind,
                                          const std::function<TurnRecord()>& start) {
  auto turn = std::make_shared<OpenTurn>(session, kind);
  ScopeExit give_up([&] { turn->end(); });
  // Only a later turn locks an earlier one while it holds its own lock, so none waits in a circle.
  const std::lock_guard lock(turn->mutex_);
  std::vector<std::shared_ptr<OpenTurn>> giving_way;
  session.host().turns.enter(turn, [&](const std::shared_ptr<OpenTurn>& earlier) {
    if (earlier->gives_way_to(*turn)) giving_way.push_back(earlier);
    const bool answers_elsewhere =
        kind == TurnKind::between && earlier->kind_ != TurnKind::run && earlier->session_.id() != session.id();
    if ((is_operation(earlier->kind_) || answers_elsewhere) && turn->gives_way_to(*earlier))
      turn->note_pause_by(*earlier);
  });
  for (const auto& earlier : giving_way) earlier->pause_for_turn(*turn);
  turn->turn_ = start();
  if (!turn->paused_for_.empty()) {
    // A burst of tool calls that goes on has changes of its own since its first checkpoint.
    turn->paused_at_ = turn->turn_.has_changes() ? CapturedScope(session).capture()
                                                 : session.host().checkpoints.get(turn->turn_.before);
  }
  give_up.dismiss();
  return turn;
}

bool OpenTurn::spans_tools_of(const SessionScope& session) const {
  return session_.id() == session.id() && kind_ != TurnKind::tool && !is_operation(kind_);
}

bool OpenTurn::gives_way_to(const OpenTurn& later) const {
  const bool waits = kind_ == TurnKind::between || (kind_ == TurnKind::run && later.kind_ != TurnKind::run);
  const bool outranked = is_operation(later.kind_) ? !is_operation(kind_) : waits && later.kind_ != TurnKind::between;
  return outranked && session_.scope().shares_files_with(later.session_.scope());
}

void OpenTurn::note_pause_by(const OpenTurn& other) {
  paused_for_.insert(&other);
  paused_by_session_ = paused_by_session_ || !is_operation(other.kind_);
  for (const fs::path& root : session_.scope().writable_paths()) {
    if (other.session_.scope().writes_in_or_around(root)) paused_roots_.insert(root);
  }
}

// If a pause cannot be recorded, its changes count as this turn's, and undo warns of the overlap.
void OpenTurn::pause_for_turn(const OpenTurn& other) noexcept try {
  const std::lock_guard lock(mutex_);
  if (!is_open()) return;
  if (!paused_at_) paused_at_ = CapturedScope(session_).capture();
  note_pause_by(other);
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
}

void OpenTurn::resume_after(const OpenTurn& other) noexcept try {
  const std::lock_guard lock(mutex_);
  if (paused_for_.erase(&other) == 0 || !paused_for_.empty()) return;
  const ScopeExit resume([&] {
    paused_at_.reset();
    paused_roots_.clear();
    paused_by_session_ = false;
    resumed_at_ = now();
  });
  if (is_open()) record_pause_until(CapturedScope(session_).capture());
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
}

void OpenTurn::record_pause_until(const Checkpoint& present) {
  if (!paused_at_) return;
  const Checkpoint resumed = with_roots_of(*paused_at_, present, paused_roots_);
  if (!host_.checkpoints.same_state(*paused_at_, resumed)) {
    turn_.unsure = turn_.unsure || paused_by_session_;
    add_gap(*paused_at_, resumed);
  }
  paused_at_ = present;
}

void OpenTurn::add_gap(const Checkpoint& from, const Checkpoint& to) {
  Checkpoints& checkpoints = host_.checkpoints;
  const CheckpointOrigin origin{turn_.session.workspace_id, session_.id(), CheckpointReason{Occasion::meanwhile},
                                turn_.title};
  TurnRecord turn = turn_;
  const std::string last = turn.gaps.empty() ? turn.before : turn.gaps.back().to;
  const bool nothing_since = checkpoints.same_state(checkpoints.get(last), from);
  const bool prolongs = nothing_since && !turn.gaps.empty();
  if (!prolongs) turn.gaps.push_back({.from = nothing_since ? last : checkpoints.save(from, origin).id});
  turn.gaps.back().to = checkpoints.save(to, origin).id;
  host_.turns.save(turn);
  turn_ = std::move(turn);
  if (prolongs) checkpoints.remove({last});
}

void OpenTurn::disown(const Checkpoint& from, const Checkpoint& to) {
  const std::lock_guard lock(mutex_);
  if (is_open() && !paused_at_ && from.created_at > resumed_at_) add_gap(from, to);
}

void OpenTurn::mark_unsure() {
  const std::lock_guard lock(mutex_);
  turn_.unsure = true;
}

void OpenTurn::update(const std::function<void(TurnRecord&, Checkpoint)>& work) {
  const std::lock_guard lock(mutex_);
  Checkpoint present = CapturedScope(session_).capture();
  record_pause_until(present);
  work(turn_, std::move(present));
}

void OpenTurn::end() noexcept {
  {
    const std::lock_guard lock(mutex_);
    turn_.id = 0;
  }
  host_.turns.leave(*this);
  for (const auto& other : host_.turns.at_work()) other->resume_after(*this);
}

std::shared_ptr<OpenTurn> turn_around_tools(const SessionScope& session) {
  const auto turns = session.host().turns.at_work();
  const auto latest_first = std::views::reverse(turns);
  const auto found =
      std::ranges::find_if(latest_first, [&](const auto& turn) { return turn->spans_tools_of(session); });
  return found != latest_first.end() ? *found : nullptr;
}

}  // namespace banyan
