#include "api/direction/merge_progress.h"

#include <map>
#include <mutex>

#include "api/change_signal.h"
#include "base/error.h"
#include "base/time.h"

namespace banyan {

MergeProgress::MergeProgress(MergeRuns& runs, MergeWatcher watcher, std::string direction_id, MergeKind kind)
    : runs_(runs),
      watcher_(std::move(watcher)),
      direction_id_(std::move(direction_id)),
      stop_(runs.begin(direction_id_, kind)) {}

MergeReport MergeProgress::record(const std::function<MergeReport()>& merge) {
  const std::stop_callback with_caller(watcher_.stop, [&] { stop_.request_stop(); });
  try {
    MergeReport reply = merge();
    runs_.change(direction_id_, [&](MergeRun& report) {
      report.state = MergeRunState::done;
      report.result = reply;
    });
    return reply;
  } catch (const std::exception& failure) {
    runs_.change(direction_id_, [&](MergeRun& report) {
      report.state = stop_.stop_requested() ? MergeRunState::cancelled : MergeRunState::failed;
      report.error = MergeFault{failure.what(), hint_of(failure)};
    });
    throw;
  }
}

void MergeProgress::step(std::string_view name, const std::string& text, const std::string& session) {
  const MergeStepEvent event{.step = std::string(name), .text = text, .session = unless_empty(session)};
  runs_.change(direction_id_, [&](MergeRun& report) { report.steps.push_back(event); });
  watcher_.notice(text);
  watcher_.step(event);
}

void MergeProgress::notice(const std::string& text) {
  runs_.change(direction_id_, [&](MergeRun& report) { report.notices.push_back(text); });
  watcher_.notice(text);
}

std::optional<MergeRun> MergeRuns::latest(const std::string& direction_id) const {
  const std::lock_guard lock(mutex_);
  const auto found = by_direction_.find(direction_id);
  return found == by_direction_.end() ? std::nullopt : std::optional(found->second.report);
}

void MergeRuns::cancel(const std::string& direction_id) {
  std::unique_lock lock(mutex_);
  const auto found = by_direction_.find(direction_id);
  if (found == by_direction_.end()) return;
  std::stop_source stop = found->second.stop;
  lock.unlock();
  stop.request_stop();
}

void MergeRuns::forget(const std::string& direction_id) {
  const std::lock_guard lock(mutex_);
  by_direction_.erase(direction_id);
}

std::stop_source MergeRuns::begin(const std::string& direction_id, MergeKind kind) {
  const std::lock_guard lock(mutex_);
  stuck_.erase(direction_id);
  const Kept& kept = by_direction_[direction_id] = Kept{MergeRun{.kind = kind, .started_at = {now()}}};
  changes_.raise();
  return kept.stop;
}

void MergeRuns::change(const std::string& direction_id, const std::function<void(MergeRun&)>& edit) {
  const std::lock_guard lock(mutex_);
  edit(by_direction_[direction_id].report);
  changes_.raise();
}

bool MergeRuns::is_stuck(const std::string& direction_id) const {
  const std::lock_guard lock(mutex_);
  return stuck_.contains(direction_id);
}

void MergeRuns::set_stuck(const std::string& direction_id, bool stuck) {
  const std::lock_guard lock(mutex_);
  stuck_.erase(direction_id);
  if (stuck) stuck_.insert(direction_id);
  changes_.raise();
}

}  // namespace banyan
