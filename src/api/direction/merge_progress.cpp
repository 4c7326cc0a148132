#include "api/direction/merge_progress.h"

#include <map>
#include <mutex>

#include "api/change_signal.h"
#include "api/request.h"
#include "base/error.h"
#include "base/time.h"

namespace banyan {
namespace {

struct KeptMerge {
  json::object report;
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

MergeProgress::MergeProgress(Request& request, std::string direction_id, std::string_view kind)
    : request_(request), direction_id_(std::move(direction_id)) {
  change([&](json::object& report) {
    report = {{"kind", kind},
              {"state", "running"},
              {"started_at", iso_time(now())},
              {"steps", json::array()},
              {"notices", json::array()}};
    kept_merges().by_direction[direction_id_].stop = stop_;
  });
}

Reply MergeProgress::record(const std::function<Reply()>& merge) {
  const std::stop_callback with_caller(request_.stop(), [&] { stop_.request_stop(); });
  try {
    Reply reply = merge();
    change([&](json::object& report) {
      report["state"] = "done";
      report["result"] = reply.data;
    });
    return reply;
  } catch (const std::exception& failure) {
    change([&](json::object& report) {
      report["state"] = stop_.stop_requested() ? "cancelled" : "failed";
      report["error"] = json::object{{"message", failure.what()}, {"hint", hint_of(failure)}};
    });
    throw;
  }
}

void MergeProgress::step(std::string_view name, const std::string& text, const std::string& session) {
  json::object event{{"type", "merge_step"}, {"step", name}, {"text", text}};
  if (!session.empty()) event["session"] = session;
  change([&](json::object& report) { report["steps"].as_array().push_back(event); });
  request_.notice(text);
  request_.client().event(std::move(event));
}

void MergeProgress::notice(const std::string& text) {
  change([&](json::object& report) { report["notices"].as_array().emplace_back(text); });
  request_.notice(text);
}

json::value MergeProgress::latest(const std::string& direction_id) {
  const std::lock_guard lock(kept_merges().mutex);
  const auto found = kept_merges().by_direction.find(direction_id);
  return found == kept_merges().by_direction.end() ? json::value() : json::value(found->second.report);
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

void MergeProgress::change(const std::function<void(json::object&)>& edit) {
  const std::lock_guard lock(kept_merges().mutex);
  edit(kept_merges().by_direction[direction_id_].report);
  request_.services().changes.raise();
}

}  // namespace banyan
