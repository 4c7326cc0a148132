#include "api/direction/merge_progress.h"

#include <map>
#include <mutex>

#include "api/change_signal.h"
#include "base/error.h"
#include "base/time.h"

namespace banyan {
namespace {

struct KeptMerge {
  MergeRun report;
  std::stop_source stop;
};

struct KeptMerges {
  std::mutex mutex;
  std::map<std::string, KeptMerge> by_direction;
};

KeptMerges& kept_merges() {
  static KeptMerges kept;
  return kept;
}

}  // namespace

MergeProgress::MergeProgress(ChangeSignal& changes, MergeWatcher watcher, std::string direction_id, MergeKind kind)
    : changes_(changes), watcher_(std::move(watcher)), direction_id_(std::move(direction_id)) {
  change([&](MergeRun& report) {
    report = {.kind = kind, .started_at = {now()}};
    kept_merges().by_direction[direction_id_].stop = stop_;
  });
}

MergeReport MergeProgress::record(const std::function<MergeReport()>& merge) {
  const std::stop_callback with_caller(watcher_.stop, [&] { stop_.request_stop(); });
  try {
    MergeReport reply = merge();
    change([&](MergeRun& report) {
      report.state = MergeRunState::done;
      report.result = reply;
    });
    return reply;
  } catch (const std::exception& failure) {
    change([&](MergeRun& report) {
      report.state = stop_.stop_requested() ? MergeRunState::cancelled : MergeRunState::failed;
      report.error = MergeFault{failure.what(), hint_of(failure)};
    });
    throw;
  }
}

void MergeProgress::step(std::string_view name, const std::string& text, const std::string& session) {
  const MergeStepEvent event{.step = std::string(name), .text = text, .session = unless_empty(session)};
  change([&](MergeRun& report) { report.steps.push_back(event); });
  watcher_.notice(text);
  watcher_.step(event);
}

void MergeProgress::notice(const std::string& text) {
  change([&](MergeRun& report) { report.notices.push_back(text); });
  watcher_.notice(text);
}

std::optional<MergeRun> MergeProgress::latest(const std::string& direction_id) {
  const std::lock_guard lock(kept_merges().mutex);
  const auto found = kept_merges().by_direction.find(direction_id);
  return found == kept_merges().by_direction.end() ? std::nullopt : std::optional(found->second.report);
}

void MergeProgress::cancel(const std::string& direction_id) {
  std::unique_lock lock(kept_merges().mutex);
  const auto found = kept_merges().by_direction.find(direction_id);
  if (found == kept_merges().by_direction.end()) return;
  std::stop_source stop = found->second.stop;
  lock.unlock();
  stop.request_stop();
}

void MergeProgress::forget(const std::string& direction_id) {
  const std::lock_guard lock(kept_merges().mutex);
  kept_merges().by_direction.erase(direction_id);
}

void MergeProgress::change(const std::function<void(MergeRun&)>& edit) {
  const std::lock_guard lock(kept_merges().mutex);
  edit(kept_merges().by_direction[direction_id_].report);
  changes_.raise();
}

}  // namespace banyan
