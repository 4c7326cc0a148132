#include "api/merge_sessions.h"

#include <fmt/format.h>

#include "api/request.h"
#include "base/ids.h"
#include "direction/direction_lock.h"
#include "direction/directions.h"
#include "direction/merge.h"
#include "session/sessions.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

MergeSide merge_side(Request& request, SessionRecord record, bool sandboxed) {
  record.sandboxed = sandboxed;
  const auto session = request.services().sessions.draft(std::move(record), request.caller());
  const auto git = [session](const fs::path& directory) {
    return session->git(directory).with(
        {{"GIT_CONFIG_PARAMETERS", "'core.hooksPath=/dev/null' 'core.fsmonitor=false' 'gc.auto=0'"}});
  };
  return {git, session->boundary()};
}

void recover_merge_of(Request& request, const Direction& direction) {
  if (!DirectionLock::activity_of(direction).empty()) return;
  const DirectionLock lock(direction, "recovered");
  auto entry = MergeJournal(request.services().database).entry_of(direction);
  if (!entry) return;
  const Workspace workspace = request.services().workspaces.with_id(direction.workspace_id).value();
  MergeHost host = merge_host(request, target_of(request, workspace, direction), entry->sandboxed);
  host.notice = std::bind_front(&Client::notice, &request.client());
  recover_merge(host, std::move(*entry));
}

}  // namespace

MergeHost merge_host(Request& request, const DirectionTarget& target, bool sandboxed) {
  // A merge is of whole repositories, also where a project is only a subfolder.
  SessionRecord mainline = target.mainline->record();
  SessionRecord inside = target.inside->record();
  for (const Worktree& worktree : target.direction.worktrees) {
    for (Root& root : mainline.scope.roots) {
      if (root.kind == RootKind::repository && root.path == worktree.mainline) root.writable = true;
    }
    for (Root& root : inside.scope.roots) {
      if (is_within(root.path, worktree.path)) root.writable = true;
    }
  }
  return {request.services().database,
          request.services().directories,
          target.direction,
          merge_side(request, std::move(mainline), sandboxed),
          merge_side(request, std::move(inside), sandboxed),
          sandboxed,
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
  // Other requests wait, or they would see a mainline that is half moved.
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  Database& database = request.services().database;
  for (const std::string& id : MergeJournal(database).direction_ids()) {
    const auto direction = Directions(database).with_id(id);
    try {
      if (direction) recover_merge_of(request, *direction);
    } catch (const std::exception& failure) {
      request.client().notice(fmt::format(
          "warning: the interrupted merge of {0} is still unfinished: {1}. Remove the cause, or leave everything as "
          "it is with `banyan direction merge {0} --abandon`.",
          direction->name, failure.what()));
    }
  }
}

}  // namespace banyan
