// `direction checks` and `direction finish`.
#include <fmt/format.h>

#include <algorithm>

#include "api/areas.h"
#include "api/direction/direction_remove.h"
#include "api/direction/merge_service.h"
#include "api/progress.h"
#include "api/session/latest_chat.h"
#include "api/ship/pull_survey.h"
#include "api/typed.h"
#include "base/shell.h"
#include "base/text.h"
#include "direction/direction_lock.h"
#include "direction/merge/mainline_update.h"
#include "direction/refs/private_git.h"
#include "direction/remote_branches.h"

namespace banyan {
namespace {

struct FinishedDirection {
  Strings updated;  // the mainlines that moved
  RemovalReport removal;
};
BOOST_DESCRIBE_STRUCT(FinishedDirection, (), (updated, removal));

std::string finished_text(const FinishedDirection& done) {
  return (done.updated.empty() ? "" : fmt::format("Updated the mainline of {}.\n", join(done.updated, ", "))) +
         direction_removal_text(done.removal);
}

Strings update_from_forges(Request& request, const DirectionTarget& target) {
  const Direction& direction = target.direction;
  const DirectionLock lock(request.services().direction_locks, direction, "finished");
  const SandboxPolicy policy = target.mainline.sandbox_policy();
  MergeSources sources;
  for (const Worktree& tree : direction.worktrees) {
    if (tree.base_branch.empty() || !PullStore(request.services().database, direction.id).of(tree.path)) continue;
    show_progress(request, "fetching " + tree.name);
    const RemoteBranch base = fetch_branch(direction, tree, upstream_of(carrying_git(tree, policy), tree.base_branch),
                                           policy, request.stop());
    if (base.commit.empty()) continue;
    note_remote_branch(tree, base, "fetch", policy);
    sources[tree.path] = {base.name(), base.commit};
  }
  return update_mainlines(ready_merge_host(target, request.notifier(), std::move(sources)), request.stop());
}

FinishedDirection finish_merged(Request& request, const DirectionTarget& target) {
  require_nothing_running(request, target.direction);
  Strings updated = update_from_forges(request, target);
  // A squash on the forge may leave no trace that git can find, and a removal by force keeps all work under refs.
  return {std::move(updated), remove_and_report(request, target.workspace, target.direction, {.force = true})};
}

FinishedDirection finish_direction(Request& request, const DirectionAndSandbox& given) {
  const DirectionTarget target = named_target(request, given.name);
  if (const PullSurvey survey = survey_pulls(request, target); survey.state != PullStanding::merged) {
    request.notice(pull_survey_text(survey));
    throw Error(ErrorKind::refused, fmt::format("not all the work of {} is merged", given.name),
                "Nothing was changed.");
  }
  return finish_merged(request, target);
}

struct ChecksArguments : NamedDirection {
  BANYAN_OPTION(Strings, send, "Give this failed check or review thread to the agent, by its id, or all");
  ChatChoices chat;
  NoSandboxArgument sandbox;
};
BOOST_DESCRIBE_STRUCT(ChecksArguments, (NamedDirection), (send, chat, sandbox));

struct ChecksReport : PullSurvey {
  Omittable<PromptedChat> sent;
  std::string text;
  int exit_code = 0;
};
BOOST_DESCRIBE_STRUCT(ChecksReport, (PullSurvey), (sent));

std::string next_step_after_checks(const PullSurvey& survey) {
  const std::string name = shell_word(survey.direction);
  const bool has_findings = std::ranges::any_of(survey.pull_requests, [](const SurveyedPull& pull) {
    return !pull.threads.empty() || std::ranges::count(pull.checks, CheckOutcome::failed, &ForgeCheck::outcome) > 0;
  });
  std::string text;
  if (has_findings)
    text += fmt::format("`banyan direction checks {} --send all` gives these to the agent, or --send ID one.\n", name);
  if (survey.state == PullStanding::conflicts)
    text += fmt::format("`banyan direction sync {} --from origin` brings the default branch in.\n", name);
  if (survey.state == PullStanding::unpushed)
    text += fmt::format("`banyan direction pr {}` publishes what is committed.\n", name);
  if (survey.state == PullStanding::merged)
    text += fmt::format("`banyan direction finish {}` updates the mainlines and removes the direction.\n", name);
  return text.empty() ? text : '\n' + text;
}

ChecksReport check_direction(Request& request, const ChecksArguments& given) {
  const DirectionTarget target = named_target(request, given.name);
  ChecksReport report{survey_pulls(request, target)};
  if (report.state == PullStanding::unknown) report.exit_code = 1;
  report.text = pull_survey_text(report);
  if (!given.send.empty()) {
    report.sent = prompt_latest_chat(request, target.inside, findings_message(report, given.send));
    report.text += fmt::format("\n{} the agent. `banyan session attach {}` follows it.\n",
                               report.sent->queued ? "Queued for" : "Sent to", report.sent->session);
  } else if (report.state == PullStanding::merged && request.interactive() && !request.options().json) {
    request.client().output(std::exchange(report.text, ""));
    const bool agreed = is_yes(request.ask(fmt::format("Update the mainlines and remove {}? [y/N] ", given.name)));
    report.text = agreed ? finished_text(finish_merged(request, target)) : next_step_after_checks(report);
  } else {
    report.text += next_step_after_checks(report);
  }
  return report;
}

}  // namespace

Operations checks_operations() {
  return {
      {.name = "direction.checks",
       .effect = Effect::executes,
       .summary = "Show the checks, reviews and mergeability of a direction's pull requests",
       .handler = handler_of<check_direction, &ChecksReport::text>},
      {.name = "direction.finish",
       .effect = Effect::executes,
       .summary = "Once its pull requests are merged, update the mainlines and remove the direction",
       .handler = handler_of<finish_direction, finished_text>},
  };
}

}  // namespace banyan
