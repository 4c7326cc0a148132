#include "api/merge_sessions.h"

#include <fmt/format.h>

#include "api/change_signal.h"
#include "api/request.h"
#include "base/ids.h"
#include "base/text.h"
#include "direction/direction_lock.h"
#include "direction/directions.h"
#include "direction/left_locks.h"
#include "direction/merge.h"
#include "direction/merge_notices.h"
#include "sandbox/backend.h"
#include "session/captured_scope.h"
#include "session/sessions.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

std::shared_ptr<Session> merge_session(Request& request, SessionRecord record, bool sandboxed) {
  record.sandboxed = sandboxed;
  return request.services().sessions.draft(std::move(record), request.caller());
}

MergeSide merge_side(const std::shared_ptr<Session>& session) {
  const auto git = [session](const fs::path& directory) {
    return session->git(directory).with(
        {{"GIT_CONFIG_PARAMETERS", "'core.hooksPath=/dev/null' 'core.fsmonitor=false' 'gc.auto=0'"}});
  };
  return {git, session->boundary()};
}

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
    MergeHost host = merge_host(request, target_of(request, workspace, direction), entry->sandboxed);
    host.notice = [&](const std::string& text) { request.client().notice(told.emplace_back(text)); };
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

MergeHost merge_host(Request& request, const DirectionTarget& target, bool sandboxed) {
  // A merge is of whole repositories, also where a project is only a subfolder.
  SessionRecord mainline = target.mainline->record();
  SessionRecord inside = target.inside->record();
  for (const Worktree& worktree : target.direction.worktrees) {
    for (Root& root : mainline.scope.roots) {
      if (root.kind == RootKind::repository && root.path == worktree.mainline) root.writable = true;
    }
  }
  for (Root& root : inside.scope.roots) root.writable = is_within(root.path, target.direction.directory);
  const auto session = merge_session(request, std::move(inside), sandboxed);
  const auto captured = std::make_shared<const CapturedScope>(*session);
  MergeSide mainline_side = merge_side(merge_session(request, std::move(mainline), sandboxed));
  MergeSide inside_side = merge_side(session);
  const bool has_private_refs = sandboxed && !sandbox_backend(session->sandbox_policy()).is_landlock();
  return {request.services().database,
          request.services().directories,
          target.direction,
          std::move(mainline_side),
          std::move(inside_side),
          session->host().checkpoints,
          std::shared_ptr<const CaptureSource>(captured, &captured->source()),
          sandboxed,
          has_private_refs,
          request.notifier()};
}

std::shared_ptr<Session> confined_session(Request& request, const DirectionTarget& target, std::string_view kind) {
  SessionRecord record = target.inside->record();
  record.id = new_id('s');
  record.kind = kind;
  DirectionLock::admit(target.direction, record.id);
  for (Root& root : record.scope.roots) {
    if (!is_within(root.path, target.direction.directory)) root.writable = false;
  }
  return request.services().sessions.draft(std::move(record), request.caller());
}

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
