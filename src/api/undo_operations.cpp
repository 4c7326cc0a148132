// The two commands that put files back.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "api/areas.h"
#include "api/checkpoint_view.h"
#include "api/common_params.h"
#include "base/shell.h"
#include "base/text.h"
#include "session/change_summary.h"
#include "session/direction_work.h"
#include "session/turn_stretches.h"
#include "session/undo.h"
#include "session/undo_choice.h"

namespace banyan {
namespace {

constexpr std::size_t previewed_files = 200;

using Planner = std::function<RestorePlan(const PathSelection&)>;

std::string skipped_lines(const std::vector<SkippedPath>& skipped) {
  std::string text;
  for (const SkippedPath& path : skipped)
    text += fmt::format("Left alone: {}: {}.\n", quoted_path(path.label), path.cause);
  return text;
}

void tell_about(Request& request, const RestorePlan& plan) {
  for (const std::string& notice : plan.notices) request.notice(notice);
  if (!plan.skipped.empty()) request.notice(skipped_lines(plan.skipped));
}

json::object plan_json(const RestorePlan& plan) {
  return {{"applied", false},
          {"files", changes_json(plan.steps)},
          {"conflicts", changes_json(plan.conflicts)},
          {"skipped", skipped_json(plan.skipped)},
          {"notices", to_array(plan.notices)}};
}

bool same_steps(const RestorePlan& a, const RestorePlan& b) {
  return b.conflicts.empty() && std::ranges::equal(a.steps, b.steps, [](const FileChange& x, const FileChange& y) {
           return x.absolute() == y.absolute() && x.before == y.before && x.after == y.after;
         });
}

/// The steps that an answer such as "2 5" names; none if it is anything else.
std::vector<fs::path> numbered_steps(std::string answer, const RestorePlan& plan) {
  std::ranges::replace(answer, ',', ' ');
  std::vector<fs::path> paths;
  for (const std::string_view word : split(answer, ' ')) {
    if (word.empty()) continue;
    std::size_t number = 0;
    if (std::from_chars(word.begin(), word.end(), number).ptr != word.end() || number - 1 >= plan.steps.size())
      return {};
    paths.push_back(plan.steps[number - 1].absolute());
  }
  return paths;
}

/// Previews the plan until the person accepts it, and returns that one. What they leave out joins the selection.
RestorePlan agreed_plan(Request& request, const std::string& action, RestorePlan plan, PathSelection& selection,
                        const Planner& planner) {
  while (!request.options().yes && !plan.steps.empty()) {
    const std::string preview =
        fmt::format("{}\n{}", action, list_by_root(plan.steps, previewed_files, request.interactive()));
    if (!request.interactive()) request.confirm(preview);
    request.notice(preview);
    const std::string answer = request.ask("Go ahead? y yes, n no, or numbers to leave out: ");
    const bool accepted = is_yes(answer);
    const auto left_out = numbered_steps(answer, plan);
    if (!accepted && left_out.empty()) throw Error(ErrorKind::cancelled, "nothing was changed");
    selection.except.insert(selection.except.end(), left_out.begin(), left_out.end());
    // The question may have stood for a long time.
    const RestorePlan shown = std::exchange(plan, planner(selection));
    if (accepted && same_steps(shown, plan)) break;
    if (accepted || !plan.conflicts.empty()) {
      throw Error(ErrorKind::refused, "some of these files changed while you were asked",
                  "Nothing was changed. Run it again.");
    }
    if (plan.steps.empty()) throw Error(ErrorKind::cancelled, "every file was left out, so nothing was changed");
  }
  return plan;
}

/// The whole command, with the options that named the place.
std::string undo_command(const Request& request, const TurnRecord& turn) {
  const GlobalOptions& options = request.options();
  std::string command = "banyan";
  if (!options.session.empty()) {
    command += " -s " + shell_word(options.session);
  } else {
    if (!options.workspace.empty()) command += " -w " + shell_word(options.workspace);
    if (!options.direction.empty()) command += " -d " + shell_word(options.direction);
  }
  return fmt::format("`{} undo --turn {}`", command, turn.id);
}

Reply report_restored(Request& request, const Session& session, const std::string& headline, const PutBack& done,
                      json::object data) {
  const RestoreReport& report = done.report;
  const auto turn = session.host().turns.find(done.turn);
  data["applied"] = turn.has_value();
  data["files"] = changes_json(report.restored);
  data["previous"] = text_or_null(report.previous.id);
  data["recorded_as"] = turn ? json::value(turn->id) : json::value();
  for (const auto& path : skipped_json(report.skipped)) data["skipped"].as_array().push_back(path);
  if (!report.skipped.empty()) request.notice(skipped_lines(report.skipped));
  std::ranges::for_each(done.notices, request.notifier());
  if (!turn) {
    request.notice("Nothing was changed.");
    return {"", std::move(data), 1};
  }
  return {fmt::format("{}\n{}{} takes this back. The checkpoint {} holds the files as they were before.\n", headline,
                      list_by_root(report.restored, previewed_files), undo_command(request, *turn), report.previous.id),
          std::move(data)};
}

/// A mistyped exception would put back the very file that it was meant to protect.
void require_effect_of_exceptions(Request& request, const PathSelection& selection, const Planner& planner) {
  if (selection.except.empty()) return;
  RestorePlan whole = planner({selection.only});
  std::ranges::move(whole.conflicts, std::back_inserter(whole.steps));
  for (std::size_t i = 0; i < selection.except.size(); ++i) {
    const auto excepted = [&](const FileChange& step) { return is_within(step.absolute(), selection.except[i]); };
    if (std::ranges::any_of(whole.steps, excepted)) continue;
    throw Error(ErrorKind::not_found, fmt::format("--except {} names none of the files", request.list("except").at(i)),
                "Nothing was changed. --dry-run lists them; name one as root:path.");
  }
}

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
    request.notice(fmt::format("This is one burst of changes, after {}. --whole takes back all of them.",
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
  const Planner planner = [&](const PathSelection& selected) { return undo.plan(selected.except); };

  // Relative paths mean the active project of whoever asks, but the turn may have had more roots.
  SessionRecord naming = undo.session().record();
  const auto active = std::ranges::find(naming.scope.roots, asking->scope().active().path, &Root::path);
  if (active != naming.scope.roots.end()) naming.scope.active_index = active - naming.scope.roots.begin();
  PathSelection selection{
      .except = selected_paths(Session(asking->host(), std::move(naming), request.caller()), request.list("except"))};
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
  const std::string nothing = fmt::format("No file of {} is left to put back.", subject);
  if (request.flag("dry_run")) {
    return {plan.steps.empty() ? nothing : action + '\n' + list_by_root(plan.steps, plan.steps.size()),
            std::move(data)};
  }
  plan = agreed_plan(request, action, std::move(plan), selection, planner);
  const PutBack done = undo.apply(plan, selection.except);
  if (plan.steps.empty()) request.notice(nothing + " The next undo goes further back.");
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
  if (plan.steps.empty()) {
    return {fmt::format("Nothing to restore: no {} file differs from {}.", plan.skipped.empty() ? "such" : "other",
                        target.id),
            data};
  }
  const std::string action =
      fmt::format("Restoring {} ({}) makes these changes:", target.id, time_ago(target.created_at));
  if (request.flag("dry_run")) return {action + '\n' + list_by_root(plan.steps, plan.steps.size()), std::move(data)};
  plan = agreed_plan(request, action, std::move(plan), selection, planner);
  return report_restored(request, *session, fmt::format("Restored {}:", target.id),
                         restore_checkpoint(*session, target, plan), std::move(data));
}

}  // namespace

Operations undo_operations() {
  const Param except{"except", "Leave this file or folder as it is", ParamType::list};
  const Param dry_run{.name = "dry_run", .help = "Only show what would change", .type = ParamType::flag, .letter = 'n'};
  return {
      {.name = "checkpoint.restore",
       .effect = Effect::writes,
       .summary = "Make files as they were in a checkpoint; `banyan undo` takes that back",
       .params = {positional("id", "The checkpoint"),
                  optional_positional("paths", "Only these files and folders", ParamType::list),
                  {"root", "Only this root"},
                  except,
                  dry_run},
       .handler = restore_files},
      {.name = "undo",
       .effect = Effect::writes,
       .summary = "Take back the latest turn that changed files, or that of the session that -s names",
       .params = {except,
                  {"except_changed", "Leave the files that were changed since as they are", ParamType::flag},
                  {"whole", "All bursts of a long run or an MCP connection, not just the last", ParamType::flag},
                  {.name = "turn",
                   .help = "This turn instead of the latest, even an undo",
                   .type = ParamType::number,
                   .minimum = 1},
                  dry_run},
       .handler = undo_turn},
  };
}

}  // namespace banyan
