// The two commands that put files back.
#include <fmt/format.h>

#include <algorithm>

#include "api/history/put_back_view.h"
#include "api/typed.h"
#include "base/shell.h"
#include "base/text.h"
#include "git/patch.h"
#include "turn/turn_stretches.h"
#include "turn/undo.h"
#include "turn/undo_choice.h"

namespace banyan {

BOOST_DESCRIBE_STRUCT(TurnOverlap, (), (turn, files));

namespace {

struct UndoArguments {
  BANYAN_OPTION(Strings, except, "Leave this file or folder as it is");
  BANYAN_OPTION(bool, except_changed, "Leave the files that were changed since as they are");
  BANYAN_OPTION(bool, whole, "All bursts of a long run or an MCP connection, not just the last");
  BANYAN_OPTION(std::int64_t, turn, "This turn instead of the latest, even an undo", .minimum = 1);
  PutBackArguments how;
};
BOOST_DESCRIBE_STRUCT(UndoArguments, (), (except, except_changed, whole, turn, how));

struct UndoReply : PutBackReply {
  TurnRecord turn;
  std::size_t earlier_bursts = 0;
  std::vector<TurnOverlap> overlaps;

  std::string command_for_rest;  // if it is now partly undone
};
BOOST_DESCRIBE_STRUCT(UndoReply, (PutBackReply), (turn, earlier_bursts, overlaps, outcome));

std::vector<TurnOverlap> report_doubts(Request& request, const UndoChoice& choice, const Undo& undo) {
  std::ranges::for_each(choice.notices, request.notifier());
  if (const std::string others = describe_gaps(undo.session().host().checkpoints, undo.bursts()); !others.empty()) {
    request.notice(others);
  }
  if (undo.turn().cut_off) {
    request.notice(fmt::format("warning: turn {} was cut off, so it includes whatever changed until {}.",
                               undo.turn().id, iso_time(undo.turn().ended_at)));
  }
  if (choice.earlier_bursts > 0) {
    request.notice(fmt::format("This is one {}, after {}. --whole takes back all of them.",
                               undo.turn().kind == TurnKind::prompt ? "prompt of its run" : "burst of changes",
                               counted(choice.earlier_bursts, "earlier one")));
  }
  if (const auto start = undo.start_of_dropped_bursts(); start && choice.earlier_bursts == 0) {
    request.notice("warning: earlier bursts are no longer kept, so this does not go back to the start." +
                   (start->empty() ? "" : fmt::format(" `banyan checkpoint restore {}` does.", *start)));
  }
  auto overlaps = undo.overlaps();
  for (const TurnOverlap& overlap : overlaps) {
    const std::string doubt = overlap.files.empty()
                                  ? "Anything that it wrote meanwhile may count as this turn's."
                                  : fmt::format("Either may have changed {}.", name_files(overlap.files, 20));
    request.notice(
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

UndoReply undo_turn(Request& request, const UndoArguments& given) {
  auto asking = request.named_session();
  const bool own_turns = asking != nullptr;
  if (!asking) asking = request.session();
  asking->set_caller(request.caller());
  const auto work = asking->begin_work();
  report_recoveries(request, *asking);
  const UndoChoice choice = choose_undo(*asking, {own_turns, given.turn, given.whole});
  Undo undo(*asking, choice.bursts);
  undo.require_idle();
  const Planner planner = [&](const PathSelection& selected) { return undo.plan(selected); };

  // Relative paths mean the active project of whoever asks, but the turn may have had more roots.
  Scope naming = undo.session().scope();
  const auto active = std::ranges::find(naming.roots, asking->scope().active().path, &Root::path);
  if (active != naming.roots.end()) naming.active_index = active - naming.roots.begin();
  PathSelection selection{.except = selected_paths(undo.session().within(std::move(naming)), given.except)};
  selection.git = !given.how.files_only;
  require_effect_of_exceptions(given.except, selection, planner);
  RestorePlan plan = planner(selection);
  if (given.except_changed && !plan.conflicts.empty()) {
    request.notice("Left as they are, since they changed later: " + name_files(plan.conflicts, previewed_files));
    for (const FileChange& conflict : plan.conflicts) selection.except.push_back(conflict.absolute());
    plan = planner(selection);
  }

  UndoReply reply{PutBackReply(plan), undo.turn(), choice.earlier_bursts};
  reply.overlaps = report_doubts(request, choice, undo);
  if (!plan.conflicts.empty()) {
    request.notice(describe(changed_since(undo, plan)));
    reply.exit_code = 1;
    return reply;
  }
  tell_about(request, plan);
  const std::string subject =
      (undo.turn().undo.remainder.empty() ? "" : "the rest of ") + describe(undo.turn()) +
      (undo.bursts().size() > 1 ? " with " + counted(undo.bursts().size() - 1, "earlier burst") : "");
  const std::string action = fmt::format("Undoing {} makes these changes:", subject);
  const std::string nothing =
      fmt::format("Nothing of {} {}.", subject, plan.skipped.empty() ? "is left to put back" : "can be put back now");
  if (given.how.dry_run) {
    reply.headline = plan.empty() ? nothing : action;
    return reply;
  }
  plan = agreed_plan(request, action, std::move(plan), selection, planner);
  const PutBack done = undo.apply(plan, selection);
  if (plan.empty()) request.notice(nothing + " The next undo goes further back.");
  reply.turn = asking->host().turns.find(undo.turn().id).value_or(undo.turn());
  reply.headline = fmt::format("Undid {}:", subject);
  add_outcome(request, *asking, done, reply);
  if (!reply.turn.undo.remainder.empty() && done.turn != 0) reply.command_for_rest = undo_command(request, reply.turn);
  return reply;
}

std::string undo_text(const UndoReply& reply) {
  if (reply.command_for_rest.empty()) return put_back_text(reply);
  return fmt::format("{}It is only partly undone. {} offers the rest: {}.\n", put_back_text(reply),
                     reply.command_for_rest, name_some(reply.turn.undo.remainder));
}

struct RestoreArguments {
  BANYAN_POSITIONAL(std::string, id, "The checkpoint");
  BANYAN_OPTIONAL_POSITIONAL(Strings, paths, "Only these files and folders");
  BANYAN_OPTION(std::optional<std::string>, root, "Only this root");
  BANYAN_OPTION(Strings, except, "Leave this file or folder as it is");
  PutBackArguments how;
};
BOOST_DESCRIBE_STRUCT(RestoreArguments, (), (id, paths, root, except, how));

struct RestoreReply : PutBackReply {
  Checkpoint checkpoint;
};
BOOST_DESCRIBE_STRUCT(RestoreReply, (PutBackReply), (checkpoint, outcome));

PathSelection restore_selection(const RestoreArguments& given, const SessionScope& session) {
  PathSelection selection{selected_paths(session, given.paths), selected_paths(session, given.except)};
  selection.git = !given.how.files_only;
  if (given.root) {
    if (!selection.only.empty()) throw Error(ErrorKind::usage, "give --root or paths, not both");
    selection.only = {session.scope().root(*given.root).path};
  }
  return selection;
}

RestoreReply restore_files(Request& request, const RestoreArguments& given) {
  const auto session = request.session();
  const auto work = session->begin_work();
  report_recoveries(request, *session);
  Checkpoints& checkpoints = session->host().checkpoints;
  const Checkpoint target = checkpoints.get(given.id);
  if (!belongs_to(target, session->scope())) {
    throw Error(ErrorKind::refused,
                fmt::format("{} holds none of the roots here: {}", target.id, session->scope().names()),
                "Name its workspace with -w.");
  }
  const CapturedScope files(*session);
  const Planner planner = [&](const PathSelection& selected) {
    return checkpoints.plan_restore(files.source(), target, selected);
  };
  PathSelection selection = restore_selection(given, *session);
  require_effect_of_exceptions(given.except, selection, planner);
  if (!selection.only.empty()) require_known_paths(checkpoints, selection.only, target, files.capture());
  for (const Root& inner : session->scope().roots) {
    const bool nested = given.root && inner.path != selection.only[0] && is_within(inner.path, selection.only[0]);
    if (nested) selection.except.push_back(inner.path);
  }
  RestorePlan plan = planner(selection);
  for (const TurnRecord& turn : session->host().turns.running()) {
    if (turn.shares_files_with(session->scope()))
      plan.notices.push_back("warning: these files are in use by " + describe(turn));
  }
  tell_about(request, plan);

  RestoreReply reply{PutBackReply(plan), target};
  if (plan.empty()) {
    reply.headline = fmt::format("Nothing to restore: no {} file differs from {}.",
                                 plan.skipped.empty() ? "such" : "other", target.id);
    return reply;
  }
  reply.headline = fmt::format("Restoring {} ({}) makes these changes:", target.id, time_ago(target.created_at));
  if (given.how.dry_run) return reply;
  plan = agreed_plan(request, reply.headline, std::move(plan), selection, planner);
  reply.headline = fmt::format("Restored {}:", target.id);
  add_outcome(request, *session, restore_checkpoint(*session, target, plan), reply);
  return reply;
}

}  // namespace

Operations undo_operations() {
  return {
      {.name = "checkpoint.restore",
       .effect = Effect::writes,
       .summary = "Make files as they were in a checkpoint; `banyan undo` takes that back",
       .handler = handler_of<restore_files, put_back_text>},
      {.name = "undo",
       .effect = Effect::writes,
       .summary = "Take back the latest turn that changed something, or that of the session that -s names",
       .handler = handler_of<undo_turn, undo_text>},
  };
}

}  // namespace banyan
