// Plans and sets of proposals: an agent submits them with a tool, and only a person's doors answer them.
#include <fmt/format.h>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/proposal/proposal_steps.h"
#include "api/proposal/proposal_view.h"
#include "api/session/inbox.h"
#include "base/text.h"
#include "governance/lineage.h"
#include "governance/proposal_briefing.h"
#include "session/sessions.h"
#include "store/database.h"
#include "team/team.h"
#include "turn/turn_log.h"
#include "workspace/workspace.h"

namespace banyan {
namespace {

Submissions submissions_of(Request& request) { return Submissions(request.services().database); }

Reply submitted_reply(const Submission& submission) {
  return {fmt::format("Submitted as {0}. Only the user can answer, in the chat or with `banyan inbox approve {0}`. Say "
                      "so and end your turn, or do other work. The tool `proposals` shows the answer.\n",
                      submission.id),
          submission_json(submission)};
}

Reply submit_plan(Request& request) {
  const auto session = request.saved_session();
  return submitted_reply(
      submissions_of(request).submit_plan(session->id(), request.text("title"), request.text("text")));
}

Reply submit_proposals(Request& request) {
  const ScopedProposals here(request);
  auto set = parse_proposal_set(here.all, request.scope(), request.list("proposals"), request.list("needs"));
  for (const IntendedProposal& each : set)
    refuse_unconfirmed_namesake(here.all, request.scope().root(each.project), each.id);
  return submitted_reply(submissions_of(request).submit_set(request.saved_session()->id(), std::move(set)));
}

InboxItem submission_item(Request& request, const Submission& submission) {
  Services& services = request.services();
  const SessionRecord asker = services.sessions.open(submission.session, request.caller())->record();
  const bool plan = submission.kind == submission_kind::plan;
  InboxItem item = item_asked_by(services.teams.store(), asker);
  item.id = submission.id;
  item.kind = plan ? InboxKind::plan : InboxKind::proposals;
  item.title = plan ? "Plan: " + submission.title : submission.title;
  item.since.time = submission.submitted_at;
  item.submitted = SubmittedContent{submission.text, submission.state, item.since, submission.proposals};
  for (const auto line : split(submission.text, '\n')) item.details.emplace_back(line);
  return item;
}

std::vector<InboxItem> submission_items(Request& request) {
  std::vector<InboxItem> items;
  for (const Submission& each : submissions_of(request).waiting()) items.push_back(submission_item(request, each));
  return items;
}

/// A team's session is woken by the answer, if `wake`. Any other reads it with its next prompt or tool call.
bool settle_submission(Request& request, const std::string& id, bool approved, bool wake) {
  Services& services = request.services();
  Submissions submissions = submissions_of(request);
  if (!submissions.answer(id, approved)) return false;
  const Submission answered = submissions.find(id).value();
  if (approved && answered.kind == submission_kind::plan) {
    record_lineage(services.database, {answered.session, LinkKind::plan, answered.id, answered.title});
  }
  const auto session = services.sessions.open(answered.session, request.caller());
  const TeamStore& teams = services.teams.store();
  if (wake && (teams.is_orchestrator(session->record()) || teams.member(session->id()))) {
    try {
      if (teams.member(session->id())) {
        services.teams.send(session, answer_note(answered));
      } else {
        services.teams.deliver(session, answer_note(answered));
      }
      return true;
    } catch (const Error& error) {
      request.notice(fmt::format("Session {} was not woken: {}", session->id(), error.what()));
    }
  }
  session->host().turns.add_note(session->id(), answer_note(answered));
  if (wake && session->record().kind == "chat") {
    request.notice(fmt::format("The agent learns this with its next prompt: banyan chat -s {}", session->id()));
  }
  return true;
}

bool answer_submission(Request& request, const std::string& id, Decision decision) {
  return settle_submission(request, id, decision != Decision::reject, true);
}

Reply answer_in_chat(Request& request) {
  const bool answered = settle_submission(request, request.text("id"), request.flag("approve"), false);
  return {.data = {{"answered", answered}, {"prompt", answered && request.flag("approve") ? go_on_prompt : ""}}};
}

Reply chat_standing(Request& request) {
  const auto session = request.required_session();
  json::array waiting;
  for (const Submission& each : submissions_of(request).current(session->id())) {
    if (each.state == submission_state::waiting) waiting.push_back(submission_json(each));
  }
  const Reply progress = apply_progress(request);
  return {.data = {{"waiting", std::move(waiting)}, {"progress", progress.text}, {"proposal", progress.data}}};
}

Reply list_plans(Request& request) {
  const auto named = request.named_session();
  const std::string workspace = named || request.options().workspace.empty() ? "" : request.workspace().id;
  std::vector<std::vector<std::string>> rows;
  json::array list;
  for (const Submission& plan : submissions_of(request).plans()) {
    if (named && plan.session != named->id()) continue;
    if (!workspace.empty() && submission_item(request, plan).workspace_id != workspace) continue;
    rows.push_back({plan.id, plan.state, plan.session, time_ago(plan.submitted_at), plan.title});
    list.push_back(submission_json(plan));
  }
  if (rows.empty()) request.notice("There are no plans.");
  return {printable(table(rows)), json::object{{"plans", std::move(list)}}};
}

Reply show_plan(Request& request) {
  const auto plan = submissions_of(request).find(request.text("id"));
  if (!plan || plan->kind != submission_kind::plan) {
    throw Error(ErrorKind::not_found, "there is no plan " + printable(request.text("id")),
                "`banyan plan list` shows them.");
  }
  return {printable(fmt::format("{} ({}, session {})\n\n{}\n", plan->title, plan->state, plan->session, plan->text)),
          submission_json(*plan)};
}

}  // namespace

InboxSource submission_inbox() { return {submission_items, answer_submission}; }

Operations submission_operations() {
  return {
      {.name = "plan.list", .summary = "List agents' plans: everywhere, or under -w or -s", .handler = list_plans},
      {.name = "plan.show",
       .summary = "Print a plan",
       .params = {positional("id", "As `banyan plan list` shows it")},
       .handler = show_plan},
      {.name = "submit_plan",
       .door = Door::tool,
       .effect = Effect::records,
       .summary = "Put a plan to the user for approval. The same title replaces an earlier one.",
       .params = {{.name = "title", .required = true}, {.name = "text", .help = "Markdown", .required = true}},
       .handler = submit_plan},
      {.name = "submit_proposals",
       .door = Door::tool,
       .effect = Effect::records,
       .summary = "Put the whole set of proposals to the user, one for each project whose contract changes. Voids any "
                  "earlier set.",
       .params = {{"proposals", "Each as \"PROJECT/kebab-id: the contract change\"", ParamType::list, true},
                  {"needs", "\"web=api\": web's comes after api's", ParamType::list}},
       .handler = submit_proposals},
      {.name = "chat.standing",
       .door = Door::internal,
       .summary = "What a session has submitted and waits for, and the progress of the proposal that it applies",
       .handler = chat_standing},
      {.name = "chat.answer",
       .door = Door::internal,
       .effect = Effect::records,
       .summary = "Answer a plan or a set of proposals, for the agent to read with the next prompt",
       .params = {{.name = "id", .help = "The submission", .required = true},
                  {"approve", "Otherwise it is rejected", ParamType::flag}},
       .handler = answer_in_chat},
  };
}

}  // namespace banyan
