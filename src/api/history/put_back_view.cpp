#include "api/history/put_back_view.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/shell.h"
#include "base/text.h"
#include "git/patch.h"

namespace banyan {
namespace {

std::string skipped_lines(const std::vector<SkippedPath>& skipped) {
  std::string text;
  for (const SkippedPath& path : skipped)
    text += fmt::format("Left alone: {}: {}.\n", quoted_path(path.label), path.cause);
  return text;
}

bool same_steps(const RestorePlan& a, const RestorePlan& b) {
  return b.conflicts.empty() && a.git == b.git &&
         std::ranges::equal(a.steps, b.steps, [](const FileChange& x, const FileChange& y) {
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

std::string list_changes(const std::vector<FileChange>& files, const std::vector<GitChange>& git, std::size_t limit,
                         bool numbered = false) {
  return list_by_root(files, limit, numbered) + (git.empty() ? "" : "In git:\n" + list_git_changes(git));
}

RestorePlan agreed_plan(Request& request, const std::string& action, RestorePlan plan, PathSelection& selection,
                        const Planner& planner) {
  while (!request.options().yes && !plan.empty()) {
    const std::string preview =
        fmt::format("{}\n{}", action, list_changes(plan.steps, plan.git, previewed_files, request.interactive()));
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
    if (plan.empty()) throw Error(ErrorKind::cancelled, "every file was left out, so nothing was changed");
  }
  return plan;
}

}  // namespace

void tell_about(const Asker& asker, const RestorePlan& plan) {
  for (const std::string& notice : plan.notices) asker.notice(notice);
  if (!plan.skipped.empty()) asker.notice(skipped_lines(plan.skipped));
}

PutBackReply::PutBackReply(const RestorePlan& plan)
    : files(plan.steps),
      git(plan.git),
      conflicts(plan.conflicts),
      skipped(plan.skipped),
      notices(plan.notices),
      plan_is_empty(plan.empty()) {}

std::string put_back_text(const PutBackReply& reply) {
  if (reply.exit_code != 0) return "";
  if (reply.applied) {
    return fmt::format("{}\n{}{} takes this back. The checkpoint {} holds the files as they were before.\n",
                       reply.headline, list_changes(reply.files, reply.git, previewed_files), reply.command_to_undo,
                       reply.outcome->previous.value_or(""));
  }
  if (reply.plan_is_empty) return reply.headline;
  return reply.headline + '\n' + list_changes(reply.files, reply.git, reply.files.size());
}

Asker asker_of(Request& request) {
  const GlobalOptions& options = request.options();
  std::string command = "banyan";
  if (!options.session.empty()) {
    command += " -s " + shell_word(options.session);
  } else {
    if (!options.workspace.empty()) command += " -w " + shell_word(options.workspace);
    if (!options.direction.empty()) command += " -d " + shell_word(options.direction);
  }
  return {request.notifier(), std::bind_front(agreed_plan, std::ref(request)), command};
}

std::string undo_command(const Asker& asker, const TurnRecord& turn) {
  return fmt::format("`{} undo --turn {}`", asker.program, turn.id);
}

void add_outcome(const Asker& asker, const SessionScope& session, const PutBack& done, PutBackReply& reply) {
  const RestoreReport& report = done.report;
  reply.files = report.restored;
  reply.git = report.git;
  reply.skipped.insert(reply.skipped.end(), report.skipped.begin(), report.skipped.end());
  reply.outcome = PutBackOutcome{unless_empty(report.previous.id)};
  if (!report.skipped.empty()) asker.notice(skipped_lines(report.skipped));
  std::ranges::for_each(done.notices, asker.notice);
  if (const auto turn = session.host().turns.find(done.turn)) {
    reply.applied = true;
    reply.outcome->recorded_as = turn->id;
    reply.command_to_undo = undo_command(asker, *turn);
  } else {
    asker.notice("Nothing was changed.");
    reply.exit_code = 1;
  }
}

void require_effect_of_exceptions(const Strings& as_typed, const PathSelection& selection, const Planner& planner) {
  if (selection.except.empty()) return;
  RestorePlan whole = planner({selection.only});
  std::ranges::move(whole.conflicts, std::back_inserter(whole.steps));
  for (std::size_t i = 0; i < selection.except.size(); ++i) {
    const auto excepted = [&](const FileChange& step) { return is_within(step.absolute(), selection.except[i]); };
    const auto holds = [&](const GitChange& change) { return is_within(change.place, selection.except[i]); };
    if (std::ranges::any_of(whole.steps, excepted) || std::ranges::any_of(whole.git, holds)) continue;
    throw Error(ErrorKind::not_found, fmt::format("--except {} names none of the files", as_typed.at(i)),
                "Nothing was changed. --dry-run lists them; name one as root:path.");
  }
}

}  // namespace banyan
