#include "api/direction/merge_recovery.h"

#include <fmt/format.h>
#include <algorithm>

#include "api/change_signal.h"
#include "api/direction/merge_progress.h"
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
  if (!request.services().direction_locks.activity_of(direction).empty()) return true;
  Database& database = request.services().database;
  std::vector<std::string> told;
  try {
    const DirectionLock lock(request.services().direction_locks, direction, "recovered");
    auto entry = MergeJournal(database).entry_of(direction);
    if (!entry) return true;
    const Workspace workspace = request.services().workspaces.with_id(direction.workspace_id).value();
    const auto tell = [&](const std::string& text) { request.client().notice(told.emplace_back(text)); };
    const MergeHost host = merge_host(target_of(request, workspace, direction), entry->sandboxed, tell);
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
  request.services().merges.set_stuck(direction.id, false);
  return true;
}

bool is_in_workspace_of(Request& request, const Direction& direction) {
  try {
    return request.workspace().id == direction.workspace_id;
  } catch (const Error&) {
    return false;
  }
}

/// False only if it plainly works elsewhere: in another workspace, which has no part of the direction's repositories.
bool may_see(Request& request, const Direction& direction) try {
  const Workspace workspace = request.workspace();
  return workspace.id == direction.workspace_id || std::ranges::any_of(workspace.roots(), [&](const SavedRoot* root) {
           return std::ranges::any_of(direction.worktrees,
                                      [&](const Worktree& tree) { return paths_overlap(root->path, tree.mainline); });
         });
} catch (const Error&) {
  return true;
}

/// The first request to meet an entry recovers it, and those that could see a mainline that is half moved wait for
/// that. Once it has failed, it is the business of its own workspace alone.
void look_after_merge(Request& request, const Direction& direction) {
  Services& services = request.services();
  const bool is_own = is_in_workspace_of(request, direction);
  const auto is_others_business = [&] { return !is_own && services.merges.is_stuck(direction.id); };
  if (is_others_business()) return;
  if (!services.direction_locks.activity_of(direction).empty() && !may_see(request, direction)) return;
  const auto lock = services.direction_locks.recovering().lock({direction.directory});
  if (is_others_business() || recover_merge_of(request, direction)) return;
  if (!services.merges.is_stuck(direction.id)) services.merges.set_stuck(direction.id, true);
  const std::string failure = is_own ? MergeNotices(services.database).take_untold_failure(direction.id) : "";
  if (!failure.empty()) request.client().notice("warning: " + failure);
}

}  // namespace

void recover_merges(Request& request) {
  Database& database = request.services().database;
  try {
    request.services().left_locks.clear(request.services().directories);
    for (const std::string& id : MergeJournal(database).direction_ids()) {
      if (const auto direction = Directions(database).with_id(id)) look_after_merge(request, *direction);
    }
  } catch (const std::exception& failure) {
    request.client().notice(fmt::format("warning: interrupted merges could not be looked after: {}", failure.what()));
  }
}

}  // namespace banyan
