#include "api/direction/merge_recovery.h"

#include <fmt/format.h>

#include "api/change_signal.h"
#include "api/direction/merge_sessions.h"
#include "api/request.h"
#include "base/text.h"
#include "direction/direction_lock.h"
#include "direction/directions.h"
#include "direction/merge/merge_ending.h"
#include "direction/merge/merge_notices.h"
#include "direction/refs/left_locks.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

/// False if the merge stays unfinished.
bool recover_merge_of(Request& request, const Direction& direction) {
  if (!DirectionLock::activity_of(direction).empty()) return true;
  Database& database = request.services().database;
  std::vector<std::string> told;
  try {
    const DirectionLock lock(direction, "recovered");
    auto entry = MergeJournal(database).entry_of(direction);
    if (!entry) return true;
    const Workspace workspace = request.services().workspaces.with_id(direction.workspace_id).value();
    const auto tell = [&](const std::string& text) { request.client().notice(told.emplace_back(text)); };
    const MergeHost host =
        merge_host(request.services().sessions, target_of(request, workspace, direction), entry->sandboxed, tell);
    recover_merge(host, std::move(*entry));
  } catch (const std::exception& failure) {
    const std::string text = fmt::format(
        "the interrupted merge of {0} is still unfinished: {1}. Remove the cause, or leave everything as it is with "
        "`banyan direction merge {0} --abandon`.",
        direction.name, failure.what());
    try {
      MergeNotices(database).add_failure(direction.id, text);
    } catch (const std::exception&) {
      request.client().notice("warning: " + text);
    }
    return false;
  }
  MergeNotices(database).add_outcome(direction.id, join(told, "\n"));
  request.services().changes.raise();
  return true;
}

bool is_in_workspace_of(Request& request, const Direction& direction) {
  try {
    return request.workspace().id == direction.workspace_id;
  } catch (const Error&) {
    return false;
  }
}

/// The first request to meet an entry recovers it while all others wait, or they would see a mainline that is half
/// moved. Once that has failed, it is the business of its own workspace alone.
class MergeRecovery {
 public:
  void recover(Request& request, const Direction& direction) {
    std::unique_lock first_tries(mutex_);
    const auto failed = retries_.find(direction.id);
    if (failed == retries_.end()) {
      if (recover_merge_of(request, direction)) return;
      retries_[direction.id] = std::make_shared<std::mutex>();
      request.services().changes.raise();
      first_tries.unlock();
      if (!is_in_workspace_of(request, direction)) return;
    } else {
      const auto retry = failed->second;
      first_tries.unlock();
      if (!is_in_workspace_of(request, direction)) return;
      const std::lock_guard one_retry(*retry);
      recover_merge_of(request, direction);
    }
    const std::string failure = MergeNotices(request.services().database).take_untold_failure(direction.id);
    if (!failure.empty()) request.client().notice("warning: " + failure);
  }

  std::vector<std::string> entries(Database& database) {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> ids = MergeJournal(database).direction_ids();
    std::erase_if(retries_, [&](const auto& retry) { return std::ranges::count(ids, retry.first) == 0; });
    return ids;
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<std::mutex>> retries_;  // by the directions whose recovery has failed
};

}  // namespace

void recover_merges(Request& request) {
  static MergeRecovery recovery;
  Database& database = request.services().database;
  try {
    clear_left_ref_locks(request.services().directories);
    for (const std::string& id : recovery.entries(database)) {
      if (const auto direction = Directions(database).with_id(id)) recovery.recover(request, *direction);
    }
  } catch (const std::exception& failure) {
    request.client().notice(fmt::format("warning: interrupted merges could not be looked after: {}", failure.what()));
  }
}

}  // namespace banyan
