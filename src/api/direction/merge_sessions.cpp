#include "api/direction/merge_sessions.h"

#include "base/ids.h"
#include "base/scope_exit.h"
#include "direction/direction_lock.h"
#include "git/hooks.h"
#include "index/file_table.h"
#include "repository/commit.h"
#include "sandbox/backend.h"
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

bool moves_ref(const Command& git) {
  std::size_t at = 1;
  while (at < git.argv.size() && git.argv[at].starts_with('-')) at += git.argv[at] == "-c" ? 2 : 1;
  return at < git.argv.size() && git.argv[at] == "update-ref";
}

/// A mainline's branch moves in the repository itself, since the merge must know at once whether it has.
Git merging_git(const SessionScope& session, const fs::path& directory) {
  session.tree_for_git(directory);
  SandboxPolicy policy = session.sandbox_policy();
  ProcessRunner in_view = confined_runner(policy);
  policy.git.writes_repositories = session.record().direction_id.empty();
  return {directory, session.caller(),
          [in_view = std::move(in_view), direct = confined_runner(std::move(policy))](Command command,
                                                                                      const RunOptions& options) {
            const ProcessRunner& run = moves_ref(command) ? direct : in_view;
            return run(std::move(command), options);
          }};
}

/// `title` is that of its turns.
MergeSide merge_side(const SessionScope& session, const std::string& title) {
  const auto git = [session](const fs::path& directory) { return without_hooks(merging_git(session, directory)); };
  return {git,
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
          std::move(notice)};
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
