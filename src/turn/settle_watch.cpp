#include "turn/settle_watch.h"

#include "base/pause.h"
#include "base/thread.h"
#include "index/file_table.h"
#include "turn/captured_scope.h"
#include "turn/turn_log.h"

namespace banyan {
namespace {

constexpr std::chrono::milliseconds settle_poll{500};
/// A file that is written without a pause, such as a log, must not put off checkpoints for ever.
constexpr std::chrono::minutes longest_burst{5};

bool is_own_change(const NodePtr& before, const NodePtr& after) {
  if (!before || !after || before->is_directory() != after->is_directory()) return true;
  return after->is_directory() ? before->status.mode != after->status.mode
                               : !same_status(before->status, after->status);
}

}  // namespace

SettleWatch::SettleWatch(const SessionScope& session, AtRest at_rest)
    : session_(session), at_rest_(std::move(at_rest)) {
  take_changes();
  thread_ = start_thread([this](const std::stop_token& stop) { watch(stop); });
}

SettleWatch::Change SettleWatch::take_changes() try {
  const Boundary boundary = session_.boundary();
  Change change = Change::none;
  for (const Root& root : session_.scope().roots) {
    if (!root.writable) continue;
    const NodePtr top = session_.host().tables.current(boundary, root).top;
    const NodePtr earlier = std::exchange(trees_[root.path], top);
    if (!earlier) continue;
    for_each_change(earlier.get(), top.get(), [&](const std::string&, const NodePtr& before, const NodePtr& after) {
      if (!is_own_change(before, after)) return;
      change = std::max(change, (after ? after : before)->ignored ? Change::ignored : Change::visible);
    });
  }
  return change;
} catch (const std::exception&) {
  // A root that cannot be read is not at rest. The turn's last checkpoint reports the cause.
  return Change::visible;
}

void SettleWatch::watch(const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  Clock::duration pause = settle_poll;
  Clock::time_point first_change;
  Clock::time_point last_change;
  bool changed = false;
  while (pause_for(pause, stop)) {
    const auto started = Clock::now();
    // An ignored file may be covered, as .env is, so it begins a burst. It may be a log, so it prolongs none.
    if (const Change change = take_changes(); change == Change::visible || (change == Change::ignored && !changed)) {
      last_change = started;
      if (!std::exchange(changed, true)) first_change = started;
    }
    // A root that cannot be watched is read whole each time, which may take only a small share of a core.
    pause = std::max<Clock::duration>(settle_poll, 20 * (Clock::now() - started));
    if (changed && started - last_change < settle_time && started - first_change < longest_burst) continue;
    try {
      at_rest_(changed);
      changed = false;
    } catch (const std::exception&) {
      // The changes stay in the open turn, whose end reports a failure that lasts.
      pause = 5 * settle_time;
    }
  }
}

void save_settled_files(const SessionScope& session, const std::string& label) {
  SessionHost& host = session.host();
  if (!host.turns.checkpoints_enabled(session.id())) return;
  const auto lock = host.turns.pass_gate(session.scope());
  const CapturedScope files(session);
  Checkpoint present = files.capture();
  const auto latest = host.checkpoints.list({.session = session.id(), .limit = 1});
  if (!latest.empty() && host.checkpoints.same_state(latest.front(), present)) return;
  host.checkpoints.save(std::move(present), files.origin({Occasion::settled}, label));
}

}  // namespace banyan
