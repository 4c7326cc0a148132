#pragma once

#include <functional>
#include <stop_token>

#include "api/operation.h"

namespace banyan {

/// Reports a merge or a sync to its caller, and keeps the report for any other client, such as a page that was
/// reloaded. A direction's latest one is kept in memory until the direction is removed. Made while its lock is held.
class MergeProgress {
 public:
  MergeProgress(Request& request, std::string direction_id, std::string_view kind);

  /// Runs the merge, and records how it ends.
  Reply record(const std::function<Reply()>& merge);

  /// Tells the caller as a notice and as an event.
  void step(std::string_view name, const std::string& text, const std::string& session = {});
  void notice(const std::string& text);

  /// Stopped by the caller or by `cancel`.
  std::stop_token stop() const { return stop_.get_token(); }

  /// Null if there has been none.
  static json::value latest(const std::string& direction_id);
  static void cancel(const std::string& direction_id);
  static void forget(const std::string& direction_id);

 private:
  void change(const std::function<void(json::object&)>& edit);

  Request& request_;
  std::string direction_id_;
  std::stop_source stop_;
};

}  // namespace banyan
