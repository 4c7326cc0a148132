// The two commands that put files back.
#include <fmt/format.h>

#include <algorithm>

#include "api/areas.h"
#include "api/checkpoint_view.h"
#include "api/common_params.h"
#include "api/put_back_view.h"
#include "base/shell.h"
#include "base/text.h"
#include "session/change_summary.h"
#include "session/direction_work.h"
#include "session/turn_stretches.h"
#include "session/undo.h"
#include "session/undo_choice.h"

namespace banyan {
namespace {

json::array report_doubts(Request& request, const UndoChoice& choice, const Undo& undo) {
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
                               undo.turn().kind == turn_kind::prompt ? "prompt of its run" : "burst of changes",
                               counted(choice.earlier_bursts, "earlier one")));
  }
  if (const auto start = undo.start_of_dropped_bursts(); start && choice.earlier_bursts == 0) {
    request.notice("warning: earlier bursts are no longer kept, so this does not go back to the start." +
                   (start->empty() ? "" : fmt::format(" `banyan checkpoint restore {}` does.", *start)));
  }
  json::array overlaps;
  for (const TurnOverlap& overlap : undo.overlaps()) {
    const std::string doubt = overlap.files.empty()
                                  ? "Anything that it wrote meanwhile may count as this turn's."
                                  : fmt::format("Either may have changed {}.", name_files(overlap.files, 20));
    request.notice(
        fmt::format("warning: it overlapped in time with {} in the same directory. {}", describe(overlap.turn), doubt));
    overlaps.push_back(json::object{{"turn", turn_json(overlap.turn)}, {"files", changes_json(overlap.files)}});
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

Reply undo_turn(Request& request) {
  auto asking = request.named_session();
  const bool own_turns = asking != nullptr;
  if (!asking) asking = request.session();
  asking->set_caller(request.caller());
  const DirectionWork work = begin_work(*asking);
  report_recoveries(request, *asking);
  const UndoChoice choice = choose_undo(*asking, {own_turns, request.number("turn", 0), request.flag("whole")});
  Undo undo(*asking, choice.bursts);
  undo.require_idle();
  const Planner planner = [&](const PathSelection& selected) { return undo.plan(selected); };

  // Relative paths mean the active project of whoever asks, but the turn may have had more roots.
  SessionRecord naming = undo.session().record();
  const auto active = std::ranges::find(naming.scope.roots, asking->scope().active().path, &Root::path);
  if (active != naming.scope.roots.end()) naming.scope.active_index = active - naming.scope.roots.begin();
  PathSelection selection{
      .except = selected_paths(Session(asking->host(), std::move(naming), request.caller()), request.list("except"))};
  selection.git = !request.flag("files_only");
  require_effect_of_exceptions(request, selection, planner);
  RestorePlan plan = planner(selection);
  if (request.flag("except_changed") && !plan.conflicts.empty()) {
    request.notice("Left as they are, since they changed later: " + name_files(plan.conflicts, previewed_files));
    for (const FileChange& conflict : plan.conflicts) selection.except.push_back(conflict.absolute());
    plan = planner(selection);
  }

  json::object data = plan_json(plan);
  data["turn"] = turn_json(undo.turn());
  data["earlier_bursts"] = choice.earlier_bursts;
  data["overlaps"] = report_doubts(request, choice, undo);
  if (!plan.conflicts.empty()) {
    request.notice(describe(changed_since(undo, plan)));
    return {"", std::move(data), 1};
  }
  tell_about(request, plan);
  const std::string subject =
      (undo.turn().undo.remainder.empty() ? "" : "the rest of ") + describe(undo.turn()) +
      (undo.bursts().size() > 1 ? " with " + counted(undo.bursts().size() - 1, "earlier burst") : "");
  const std::string action = fmt::format("Undoing {} makes these changes:", subject);
  const std::string nothing = fmt::format("Nothing of {} is left to put back.", subject);
  if (request.flag("dry_run")) {
    return {plan.empty() ? nothing : action + '\n' + list_changes(plan.steps, plan.git, plan.steps.size()),
            std::move(data)};
  }
  plan = agreed_plan(request, action, std::move(plan), selection, planner);
  const PutBack done = undo.apply(plan, selection);
  if (plan.empty()) request.notice(nothing + " The next undo goes further back.");
  const TurnRecord afterwards = asking->host().turns.find(undo.turn().id).value_or(undo.turn());
  data["turn"] = turn_json(afterwards);
  Reply reply = report_restored(request, *asking, fmt::format("Undid {}:", subject), done, std::move(data));
  if (const auto& left = afterwards.undo.remainder; !left.empty() && done.turn != 0) {
    reply.text += fmt::format("It is only partly undone. {} offers the rest: {}.\n", undo_command(request, afterwards),
                              name_some(left));
  }
  return reply;
}

PathSelection restore_selection(Request& request, const Session& session) {
  PathSelection selection{selected_paths(session, request.list("paths")),
                          selected_paths(session, request.list("except"))};
  selection.git = !request.flag("files_only");
  if (request.has("root")) {
    if (!selection.only.empty()) throw Error(ErrorKind::usage, "give --root or paths, not both");
    selection.only = {session.scope().root(request.text("root")).path};
  }
  return selection;
}

Reply restore_files(Request& request) {
  const auto session = request.session();
  const DirectionWork work = begin_work(*session);
  report_recoveries(request, *session);
  Checkpoints& checkpoints = session->host().checkpoints;
  const Checkpoint target = checkpoints.get(request.text("id"));
  if (!belongs_to(target, session->scope())) {
    throw Error(ErrorKind::refused,
                fmt::format("{} holds none of the roots here: {}", target.id, session->scope().names()),
                "Name its workspace with -w.");
  }
  const CapturedScope files(*session);
  const Planner planner = [&](const PathSelection& selected) {
    return checkpoints.plan_restore(files.source(), target, selected);
  };
  PathSelection selection = restore_selection(request, *session);
  require_effect_of_exceptions(request, selection, planner);
  if (!selection.only.empty()) require_known_paths(checkpoints, selection.only, target, files.capture());
  for (const Root& inner : session->scope().roots) {
    const bool nested =
        request.has("root") && inner.path != selection.only[0] && is_within(inner.path, selection.only[0]);
    if (nested) selection.except.push_back(inner.path);
  }
  RestorePlan plan = planner(selection);
  for (const TurnRecord& turn : session->host().turns.running()) {
    if (turn.shares_files_with(session->scope()))
      plan.notices.push_back("warning: these files are in use by " + describe(turn));
  }
  tell_about(request, plan);

  json::object data = plan_json(plan);
  data["checkpoint"] = checkpoint_json(target);
  if (plan.empty()) {
    return {fmt::format("Nothing to restore: no {} file differs from {}.", plan.skipped.empty() ? "such" : "other",
                        target.id),
            data};
  }
  const std::string action =
      fmt::format("Restoring {} ({}) makes these changes:", target.id, time_ago(target.created_at));
  if (request.flag("dry_run"))
    return {action + '\n' + list_changes(plan.steps, plan.git, plan.steps.size()), std::move(data)};
  plan = agreed_plan(request, action, std::move(plan), selection, planner);
  return report_restored(request, *session, fmt::format("Restored {}:", target.id),
                         restore_checkpoint(*session, target, plan), std::move(data));
}

}  // namespace

Operations undo_operations() {
  const Param except{"except", "Leave this file or folder as it is", ParamType::list};
  const Param files_only{"files_only", "Leave commits, branches, the stash and the index as they are", ParamType::flag};
  const Param dry_run{.name = "dry_run", .help = "Only show what would change", .type = ParamType::flag, .letter = 'n'};
  return {
      {.name = "checkpoint.restore",
       .effect = Effect::writes,
       .summary = "Make files as they were in a checkpoint; `banyan undo` takes that back",
       .params = {positional("id", "The checkpoint"),
                  optional_positional("paths", "Only these files and folders", ParamType::list),
                  {"root", "Only this root"},
                  except,
                  files_only,
                  dry_run},
       .handler = restore_files},
      {.name = "undo",
       .effect = Effect::writes,
       .summary = "Take back the latest turn that changed something, or that of the session that -s names",
       .params = {except,
                  {"except_changed", "Leave the files that were changed since as they are", ParamType::flag},
                  {"whole", "All bursts of a long run or an MCP connection, not just the last", ParamType::flag},
                  {.name = "turn",
                   .help = "This turn instead of the latest, even an undo",
                   .type = ParamType::number,
                   .minimum = 1},
                  files_only,
                  dry_run},
       .handler = undo_turn},
  };
}

}  // namespace banyan
