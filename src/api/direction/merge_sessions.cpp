#include "api/direction/merge_sessions.h"

#include "base/ids.h"
#include "base/scope_exit.h"
#include "direction/direction_lock.h"
#include "index/file_table.h"
#include "repository/commit.h"
#include "repository/commit_customs.h"
#include "repository/own_gits.h"
#include "sandbox/backend.h"
#include "sandbox/git_views.h"
#include "session/sessions.h"
#include "turn/captured_scope.h"
#include "turn/turn.h"

namespace banyan {
namespace {

/// A merge is undone from the mainline, and so leaves no turn in the direction.
std::shared_ptr<void> begin_merge_turn(const SessionScope& session, MergeKind kind, const std::string& title) {
  const bool recorded = kind == MergeKind::sync || session.record().direction_id.empty();
  const auto turn = std::make_shared<Turn>(session, TurnStart{turn_kind_of(kind), title});
  return std::make_shared<ScopeExit>([session, turn, recorded] {
    const std::int64_t id = turn->finish().turn;
    try {
      if (!recorded && id != 0) session.host().turns.remove(id);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // One turn more can be undone.
    }
  });
}

void forget_cut_off_merge_turn(const SessionScope& session, const std::string& title) {
  TurnLog& log = session.host().turns;
  for (const TurnRecord& turn : log.abandoned()) {
    if ((turn.kind == TurnKind::merge || turn.kind == TurnKind::sync) && turn.title == turn_title(title) &&
        turn.direction == session.record().direction_id && turn.shares_files_with(session.scope())) {
      log.remove(turn.id);
    }
  }
}

/// `title` is that of its turns.
MergeSide merge_side(const SessionScope& session, const std::string& title) {
  const bool is_mainline = session.record().direction_id.empty();
  const auto gits =
      std::make_shared<OwnGits>(session, is_mainline ? OwnGits::RefMoves::in_repository : OwnGits::RefMoves::in_view);
  return {
      [gits](const fs::path& directory) { return gits->in(directory); },
      [gits](const fs::path& work_tree) { return gits->status(work_tree); },
      [policy = session.sandbox_policy()] { carry_out_git(policy); },
      [session, gits](const fs::path& work_tree) { return commit_customs(session, gits->in(work_tree), work_tree); },
      [session](const fs::path& directory) { return users_git(session, directory); },
      session.boundary(),
      [session, title](MergeKind kind) { return begin_merge_turn(session, kind, title); },
      [session] { close_abandoned_turns(session); },
      [session, title] { forget_cut_off_merge_turn(session, title); }};
}

}  // namespace

MergeHost merge_host(const DirectionTarget& target, bool sandboxed, std::function<void(const std::string&)> notice) {
  // A merge is of whole repositories, also where a project is only a subfolder.
  SessionRecord mainline = target.mainline.record();
  SessionRecord inside = target.inside.record();
  for (Root& root : mainline.scope.roots) {
    const Placement* place = target.direction.placement_of(root.project_id);
    const fs::path& original = place != nullptr ? place->mainline : root.path;
    root.writable =
        std::ranges::any_of(target.direction.worktrees,
                            [&](const Worktree& worktree) { return is_within(original, worktree.mainline); }) &&
        (root.writable || root.kind == RootKind::repository);
  }
  for (Root& root : inside.scope.roots) root.writable = is_within(root.path, target.direction.directory);
  mainline.sandboxed = inside.sandboxed = sandboxed;
  SessionHost& host = target.inside.host();
  const Caller caller = target.inside.caller();
  const SessionScope session(host, std::move(inside), caller);
  const auto captured = std::make_shared<const CapturedScope>(session);
  MergeSide mainline_side = merge_side({host, std::move(mainline), caller}, target.direction.name);
  MergeSide inside_side = merge_side(session, target.direction.name);
  return {host.database,
          host.directories,
          host.writer,
          host.direction_locks.merging(),
          target.direction,
          std::move(mainline_side),
          std::move(inside_side),
          host.checkpoints,
          std::shared_ptr<const CaptureSource>(captured, &captured->source()),
          sandboxed,
          can_mount(session.sandbox_policy()),
          [notice = std::move(notice), mutex = std::make_shared<std::mutex>()](const std::string& text) {
            const std::lock_guard lock(*mutex);
            notice(text);
          }};
}

std::shared_ptr<Session> confined_session(Sessions& sessions, const DirectionTarget& target, SessionKind kind) {
  SessionRecord record = target.inside.record();
  record.id = new_id('s');
  record.kind = kind;
  sessions.host().direction_locks.admit(target.direction, record.id);
  for (Root& root : record.scope.roots) {
    if (!is_within(root.path, target.direction.directory)) root.writable = false;
  }
  return sessions.draft(std::move(record), target.inside.caller());
}

}  // namespace banyan
