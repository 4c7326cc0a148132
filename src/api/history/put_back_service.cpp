#include "api/history/put_back_service.h"

#include <fmt/format.h>
#include <algorithm>
#include "base/shell.h"
#include "base/text.h"
#include "git/patch.h"
#include "session/session.h"
#include "turn/turn_stretches.h"
#include "turn/undo.h"
#include "turn/undo_choice.h"

namespace banyan {
namespace {

std::vector<TurnOverlap> report_doubts(const Asker& asker, const UndoChoice& choice, const Undo& undo) {
  std::ranges::for_each(choice.notices, asker.notice);
  if (const std::string others = describe_gaps(undo.session().host().checkpoints, undo.bursts()); !others.empty()) {
    asker.notice(others);
  }
  if (undo.turn().cut_off) {
    asker.notice(fmt::format("warning: turn {} was cut off, so it includes whatever changed until {}.", undo.turn().id,
                             iso_time(undo.turn().ended_at)));
  }
  if (choice.earlier_bursts > 0) {
    asker.notice(fmt::format("This is one {}, after {}. --whole takes back all of them.",
                             undo.turn().kind == TurnKind::prompt ? "prompt of its run" : "burst of changes",
                             counted(choice.earlier_bursts, "earlier one")));
  }
  if (const auto start = undo.start_of_dropped_bursts(); start && choice.earlier_bursts == 0) {
    asker.notice("warning: earlier bursts are no longer kept, so this does not go back to the start." +
                 (start->empty() ? "" : fmt::format(" `banyan checkpoint restore {}` does.", *start)));
  }
  auto overlaps = undo.overlaps();
  for (const TurnOverlap& overlap : overlaps) {
    const std::string doubt = overlap.files.empty()
                                  ? "Anything that it wrote meanwhile may count as this turn's."
                                  : fmt::format("Either may have changed {}.", name_files(overlap.files, 20));
    asker.notice(
        fmt::format("warning: it overlapped in time with {} in the same directory. {}", describe(overlap.turn), doubt));
  }
  return overlaps;
}

Error changed_since(const Undo& undo, const RestorePlan& plan) {
  std::string files;
  for (const FileChange& conflict : plan.conflicts) files += "\n  " + quoted_path(conflict.label());
  return {
      ErrorKind::refused,
      fmt::format("nothing was undone, because of changes made since {} to:{}", describe(undo.turn()), files),
      fmt::format("To undo the rest, add --except-changed. To discard the later changes too, run "
                  "`banyan checkpoint restore {} {}{}`.",
                  undo.start(), shell_word(plan.conflicts.front().label()), plan.conflicts.size() > 1 ? " ..." : "")};
}

PathSelection restore_selection(const RestoreArguments& given, const SessionScope& session) {
  PathSelection selection{selected_paths(session, given.paths), selected_paths(session, given.except)};
  selection.git = !given.how.files_only;
  if (given.root) {
    if (!selection.only.empty()) throw Error(ErrorKind::usage, "give --root or paths, not both");
    selection.only = {session.scope().root(*given.root).path};
  }
  return selection;
}

}  // namespace

UndoReply undo_turn(const SessionScope& asking, bool own_turns, const UndoArguments& given, const Asker& asker) {
  const auto work = asking.begin_work();
  std::ranges::for_each(asking.host().checkpoints.take_recovery_notices(), asker.notice);
  return undo_chosen(asking, choose_undo(asking, {own_turns, given.turn, given.whole}), given, asker);
}

UndoReply undo_chosen(const SessionScope& asking, const UndoChoice& choice, const UndoArguments& given,
                      const Asker& asker) {
  Undo undo(asking, choice.bursts);
  undo.require_idle();
  const Planner planner = [&](const PathSelection& selected) { return undo.plan(selected); };

  // Relative paths mean the active project of whoever asks, but the turn may have had more roots.
  Scope naming = undo.session().scope();
  const auto active = std::ranges::find(naming.roots, asking.scope().active().path, &Root::path);
  if (active != naming.roots.end()) naming.active_index = active - naming.roots.begin();
  PathSelection selection{.except = selected_paths(undo.session().within(std::move(naming)), given.except)};
  selection.git = !given.how.files_only;
  require_effect_of_exceptions(given.except, selection, planner);
  RestorePlan plan = planner(selection);
  if (given.except_changed && !plan.conflicts.empty()) {
    asker.notice("Left as they are, since they changed later: " + name_files(plan.conflicts, previewed_files));
    for (const FileChange& conflict : plan.conflicts) selection.except.push_back(conflict.absolute());
    plan = planner(selection);
  }

  UndoReply reply{PutBackReply(plan), undo.turn(), choice.earlier_bursts};
  reply.overlaps = report_doubts(asker, choice, undo);
  if (!plan.conflicts.empty()) {
    asker.notice(describe(changed_since(undo, plan)));
    reply.exit_code = 1;
    return reply;
  }
  tell_about(asker, plan);
  const char* earlier = undo.turn().kind == TurnKind::chat ? "earlier turn" : "earlier burst";
  const std::string subject = (undo.turn().undo.remainder.empty() ? "" : "the rest of ") + describe(undo.turn()) +
                              (undo.bursts().size() > 1 ? " with " + counted(undo.bursts().size() - 1, earlier) : "");
  const std::string action = fmt::format("Undoing {} makes these changes:", subject);
  const std::string nothing =
      fmt::format("Nothing of {} {}.", subject, plan.skipped.empty() ? "is left to put back" : "can be put back now");
  if (given.how.dry_run) {
    reply.headline = plan.empty() ? nothing : action;
    return reply;
  }
  plan = asker.agree(action, std::move(plan), selection, planner);
  const PutBack done = undo.apply(plan, selection);
  if (plan.empty()) asker.notice(nothing + " The next undo goes further back.");
  reply.turn = asking.host().turns.find(undo.turn().id).value_or(undo.turn());
  reply.headline = fmt::format("Undid {}:", subject);
  add_outcome(asker, asking, done, reply);
  if (!reply.turn.undo.remainder.empty() && done.turn != 0) reply.command_for_rest = undo_command(asker, reply.turn);
  return reply;
}

RestoreReply restore_files(const SessionScope& session, const RestoreArguments& given, const Asker& asker) {
  const auto work = session.begin_work();
  std::ranges::for_each(session.host().checkpoints.take_recovery_notices(), asker.notice);
  Checkpoints& checkpoints = session.host().checkpoints;
  const Checkpoint target = checkpoints.get(given.id);
  if (!belongs_to(target, session.scope())) {
    throw Error(ErrorKind::refused,
                fmt::format("{} holds none of the roots here: {}", target.id, session.scope().names()),
                "Name its workspace with -w.");
  }
  const CapturedScope files(session);
  const Planner planner = [&](const PathSelection& selected) {
    return checkpoints.plan_restore(files.source(), target, selected);
  };
  PathSelection selection = restore_selection(given, session);
  require_effect_of_exceptions(given.except, selection, planner);
  if (!selection.only.empty()) require_known_paths(checkpoints, selection.only, target, files.capture());
  for (const Root& inner : session.scope().roots) {
    const bool nested = given.root && inner.path != selection.only[0] && is_within(inner.path, selection.only[0]);
    if (nested) selection.except.push_back(inner.path);
  }
  RestorePlan plan = planner(selection);
  for (const TurnRecord& turn : session.host().turns.running()) {
    if (turn.shares_files_with(session.scope()))
      plan.notices.push_back("warning: these files are in use by " + describe(turn));
  }
  tell_about(asker, plan);

  RestoreReply reply{PutBackReply(plan), target};
  if (plan.empty()) {
    reply.headline = fmt::format("Nothing to restore: no {} file differs from {}.",
                                 plan.skipped.empty() ? "such" : "other", target.id);
    return reply;
  }
  reply.headline = fmt::format("Restoring {} ({}) makes these changes:", target.id, time_ago(target.created_at));
  if (given.how.dry_run) return reply;
  plan = asker.agree(reply.headline, std::move(plan), selection, planner);
  reply.headline = fmt::format("Restored {}:", target.id);
  add_outcome(asker, session, restore_checkpoint(session, target, plan), reply);
  return reply;
}

}  // namespace banyan
