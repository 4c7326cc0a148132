#include "api/direction/spare_keeper.h"

#include <algorithm>

#include "api/change_signal.h"
#include "api/direction/direction_index.h"
#include "api/direction/direction_target.h"
#include "base/thread.h"
#include "contents/objects.h"
#include "direction/directions.h"
#include "direction/opening_plan.h"
#include "direction/spare/spares.h"
#include "session/sessions.h"
#include "turn/captured_scope.h"
#include "turn/guard/control_search.h"
#include "turn/retention.h"
#include "workspace/names.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

constexpr Timestamp spare_delay_ms = 5000;
constexpr Timestamp spare_review_ms = 10 * 60'000;  // well within the time for which file tables stay
constexpr Timestamp unused_spare_kept_ms = 14 * milliseconds_a_day;

}  // namespace

void SpareKeeper::Wish::mark_seen() {
  user.caller.env.clear();
  due_at = 0;
  seen_at = now();
  opened = false;
  problem.clear();
}

bool SpareKeeper::is_switched_on(const Workspace& workspace) const {
  return Settings::of_user(services_.directories, workspace.name).flag("directions.spare").value_or(true);
}

void SpareKeeper::note_use(const Workspace& workspace, SpareUser user, Use use) {
  if (const auto spare = services_.spares.of(workspace.id); spare && !is_switched_on(workspace))
    services_.spares.drop(*spare);
  const std::lock_guard lock(mutex_);
  Wish& wish = wishes_[workspace.id];
  if (use == Use::looked && (wish.due_at != 0 || !wish.problem.empty() || now() - wish.seen_at < spare_review_ms))
    return;
  wish.user = std::move(user);
  wish.due_at = now() + spare_delay_ms;
  wish.seen_at = 0;
  wish.opened = wish.opened || use == Use::opened;
  wish.problem.clear();
}

void SpareKeeper::tend() {
  if (now() - swept_at_ > spare_review_ms) {
    swept_at_ = now();
    drop_unwanted();
  }
  const std::lock_guard lock(mutex_);
  if (std::ranges::all_of(wishes_, [](const auto& wish) { return wish.second.due_at == 0; })) return;
  if (!worker_.joinable()) worker_ = start_thread(std::bind_front(&SpareKeeper::work, this));
  due_.notify_all();
}

void SpareKeeper::work(const std::stop_token& stop) {
  const auto next = [&] {
    return std::ranges::find_if(
        wishes_, [](const auto& wish) { return wish.second.due_at != 0 && wish.second.due_at <= now(); });
  };
  std::unique_lock lock(mutex_);
  while (due_.wait(lock, stop, [&] { return next() != wishes_.end(); }) && !stop.stop_requested()) {
    Wish& wish = next()->second;
    const Wish begun = wish;
    wish.mark_seen();
    lock.unlock();
    std::string problem;
    try {
      see_to(begun.user, begun.opened, Priority::idle, stop);
    } catch (const std::exception& cause) {
      problem = cause.what();
    }
    lock.lock();
    wish.problem = std::move(problem);
  }
}

void SpareKeeper::make_now(const SpareUser& user, const std::stop_token& stop) {
  see_to(user, true, Priority::normal, stop);
  const std::lock_guard lock(mutex_);
  wishes_[user.workspace_id].mark_seen();
}

void SpareKeeper::see_to(const SpareUser& user, bool opened, Priority priority, const std::stop_token& stop) {
  const auto own = workspaces_.lock({"/" + user.workspace_id}, RootLocks::Use::alone, stop);
  const auto workspace = services_.workspaces.with_id(user.workspace_id);
  if (!workspace || !is_switched_on(*workspace)) return;
  const std::vector<Direction> directions = Directions(services_.database).of_workspace(workspace->id);
  const bool is_wanted = opened || services_.spares.of(workspace->id);
  if (!is_wanted && directions.empty()) return;

  SandboxPolicy policy = mainline_policy(services_, *workspace, user.caller, user.sandboxed);
  // One that was started at idle priority would keep it.
  policy.residents = nullptr;
  const Direction planned = plan_spare(*workspace, policy);
  const auto is_whole = [&](const Direction& each) { return each.worktrees.size() == planned.worktrees.size(); };
  if (!is_wanted && std::ranges::none_of(directions, is_whole)) return;

  auto spare = services_.spares.fitting(planned, user.caller);
  if (!spare) {
    const auto mark = [&](bool making) {
      const std::lock_guard lock(mutex_);
      if (making) making_.insert(workspace->id);
      if (!making) making_.erase(workspace->id);
      services_.changes.raise();
    };
    mark(true);
    const ScopeExit done([&] { mark(false); });
    run_at(priority, [&] { spare = services_.spares.make(planned, policy, stop); });
    drop_unwanted();
  }
  // An idle thread that held a lock of the tables or the contents would keep others waiting while the machine is busy.
  run_at(std::min(priority, Priority::low), [&] { warm_up(*workspace, placed_in(planned, *spare), user, stop); });
}

void SpareKeeper::warm_up(const Workspace& workspace, const Direction& spare, const SpareUser& user,
                          const std::stop_token& stop) try {
  const auto is_still_spare = [&] {
    return !stop.stop_requested() && services_.spares.of(workspace.id).value_or(Spare()).id == spare.id;
  };
  if (!is_still_spare()) return;
  DirectionTarget target = target_of(services_, workspace, spare, user.caller, user.sandboxed);
  // The store has no such direction yet.
  SessionRecord record = target.inside.record();
  record.direction_id.clear();
  target.inside = {services_.sessions.host(), std::move(record), user.caller};
  index_worktrees(services_, target);

  // One worktree at a time, since a capture cannot be stopped.
  for (const Worktree& tree : spare.worktrees) {
    if (!is_still_spare()) return;
    Scope scope = target.inside.scope();
    for (Root& root : scope.roots) root.writable &= is_within(root.path, tree.path);
    const SessionScope part = target.inside.within(std::move(scope));
    find_controls(part);
    const CapturedScope captured(part);
    CaptureSource source = captured.source();
    source.repositories = {{"", tree.path, tree.common_dir, tree.common_dir}};
    Checkpoints& checkpoints = services_.sessions.host().checkpoints;
    checkpoints.capture(source);
    // No capture finds the index before it is a worktree's.
    ObjectBatch batch(checkpoints.objects());
    const Fd index = try_open_beneath(try_open_canonical(spare_git_dir(spare, tree)), "index", OpenAs::input);
    if (index) batch.add_file(index, status_of(index).size);
    batch.commit();
  }
} catch (const Error&) {
  return;  // The direction's first turn does the rest, and has someone to tell.
}

SpareStanding SpareKeeper::standing(const Workspace& workspace) const {
  if (!is_switched_on(workspace)) return {SpareState::off};
  if (const auto spare = services_.spares.of(workspace.id)) return {SpareState::ready, spare->bytes, spare->directory};
  const std::lock_guard lock(mutex_);
  if (making_.contains(workspace.id)) return {SpareState::making};
  const auto wish = wishes_.find(workspace.id);
  return {.problem = unless_empty(wish != wishes_.end() ? wish->second.problem : "")};
}

void SpareKeeper::drop_unwanted() {
  for (const Spare& spare : services_.spares.all()) {
    const auto workspace = services_.workspaces.with_id(spare.workspace_id);
    const bool is_unused = now() - spare.made_at > unused_spare_kept_ms &&
                           Directions(services_.database).of_workspace(spare.workspace_id).empty();
    std::error_code gone;
    const bool is_in_the_way = fs::space(spare.directory, gone).available < ample_space;
    if (!workspace || !is_switched_on(*workspace) || is_unused || is_in_the_way || gone) services_.spares.drop(spare);
  }
}

}  // namespace banyan
