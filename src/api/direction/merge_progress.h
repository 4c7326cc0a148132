#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <stop_token>

#include "api/direction/merge_report.h"

namespace banyan {

class ChangeSignal;

BOOST_DEFINE_ENUM_CLASS(MergeRunState, running, done, cancelled, failed);

struct MergeStepEvent {
  std::string_view type = "merge_step";
  std::string step;
  std::string text;
  Omittable<std::string> session;
};
BOOST_DESCRIBE_STRUCT(MergeStepEvent, (), (type, step, text, session));

struct MergeRun {
  MergeKind kind{};
  MergeRunState state = MergeRunState::running;
  IsoTime started_at;
  std::vector<MergeStepEvent> steps;
  Strings notices;
  Omittable<MergeReport> result;
  Omittable<MergeFault> error;
};
BOOST_DESCRIBE_STRUCT(MergeRun, (), (kind, state, started_at, steps, notices, result, error));

/// Whoever began a merge.
struct MergeWatcher {
  std::function<void(const std::string&)> notice;
  std::function<void(const MergeStepEvent&)> step;
  std::stop_token stop;
};

/// The latest merge or sync of each direction, for any client, such as a page that was reloaded. The daemon has one.
class MergeRuns {
 public:
  explicit MergeRuns(ChangeSignal& changes) : changes_(changes) {}

  /// Nothing if there has been none.
  std::optional<MergeRun> latest(const std::string& direction_id) const;
  void cancel(const std::string& direction_id);
  void forget(const std::string& direction_id);

  /// The result is stopped by `cancel`.
  std::stop_source begin(const std::string& direction_id, MergeKind kind);
  void change(const std::string& direction_id, const std::function<void(MergeRun&)>& edit);

  /// Whether this daemon has tried to recover its interrupted merge, and failed.
  bool is_stuck(const std::string& direction_id) const;
  void set_stuck(const std::string& direction_id, bool stuck);

 private:
  struct Kept {
    MergeRun report;
    std::stop_source stop;
  };

  ChangeSignal& changes_;
  mutable std::mutex mutex_;
  std::map<std::string, Kept> by_direction_;
  std::set<std::string> stuck_;
};

/// Reports a merge or a sync to its caller, and to `MergeRuns`. Made while its lock is held.
class MergeProgress {
 public:
  MergeProgress(MergeRuns& runs, MergeWatcher watcher, std::string direction_id, MergeKind kind);

  /// Runs the merge, and records how it ends.
  MergeReport record(const std::function<MergeReport()>& merge);

  /// Tells the caller as a notice and as an event.
  void step(std::string_view name, const std::string& text, const std::string& session = {});
  void notice(const std::string& text);

  /// Stopped by the caller or by `cancel`.
  std::stop_token stop() const { return stop_.get_token(); }

 private:
  MergeRuns& runs_;
  MergeWatcher watcher_;
  std::string direction_id_;
  std::stop_source stop_;
};

}  // namespace banyan
